package project

import (
	"errors"
	"path/filepath"
	"strings"

	"worldmodel/internal/sysfile"
)

// Env reads an environment variable, as os.Getenv does.
type Env func(name string) string

// Home is the user's home folder, or "" if the environment names none.
func (env Env) Home() string { return env.home(sysfile.Host) }

func (env Env) home(system sysfile.System) string {
	if system == sysfile.Windows {
		return env.folder("USERPROFILE")
	}
	return env.folder("HOME")
}

// Path returns the file that a path names for someone in dir. It takes ~/ for the home folder, if there is one.
func (env Env) Path(dir, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok && env.Home() != "" {
		return filepath.Join(env.Home(), rest)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// Key returns the API key in a variable that the user's settings name, or "" if they name none.
func (env Env) Key(variable string) (string, error) {
	if variable == "" {
		return "", nil
	}
	key := strings.TrimSpace(env(variable))
	if key == "" {
		return "", errors.New(variable + " is not set; export it where you start your agent")
	}
	return key, nil
}

// UserRulesFile holds the rules that follow the user into every project. It is "" without a home folder.
func (env Env) UserRulesFile() string {
	return env.ours(sysfile.Host, "XDG_CONFIG_HOME", "APPDATA", ".config", "rules.toml")
}

// UserConfigFile holds the user's settings. It is "" without a home folder.
func (env Env) UserConfigFile() string {
	return env.ours(sysfile.Host, "XDG_CONFIG_HOME", "APPDATA", ".config", "config.toml")
}

// UserStateDir holds what belongs to no project, such as the record of what an installer wrote.
// It is "" without a home folder.
func (env Env) UserStateDir() string {
	return env.ours(sysfile.Host, "XDG_STATE_HOME", "LOCALAPPDATA", ".local/state", "")
}

// Disabled reports whether WORLD_MODEL_DISABLE switches the hooks off.
func (env Env) Disabled() bool { return env.isOn("WORLD_MODEL_DISABLE") }

// Debugs reports whether WORLD_MODEL_DEBUG asks for a log.
func (env Env) Debugs() bool { return env.isOn("WORLD_MODEL_DEBUG") }

func (env Env) isOn(name string) bool {
	switch strings.ToLower(env(name)) {
	case "", "0", "false", "no", "off":
		return false
	}
	return true
}

// ours follows the XDG layout on macOS too, as command-line tools there usually do.
func (env Env) ours(system sysfile.System, xdg, windows, inHome, file string) string {
	base := env.folder(xdg)
	if base == "" && system == sysfile.Windows {
		base = env.folder(windows)
	}
	if base == "" {
		if env.home(system) == "" {
			return ""
		}
		base = filepath.Join(env.home(system), inHome)
	}
	return filepath.Join(base, "world-model", file)
}

// folder ignores a relative path, which would move with the working directory.
func (env Env) folder(name string) string {
	if path := env(name); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return ""
}
