package install

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"worldmodel/internal/jsonedit"
	"worldmodel/internal/tomledit"
)

// JSONServer is our MCP server under the key "mcpServers" of a JSON file.
type JSONServer struct {
	Site      Site
	ShortPath bool // the harness may start without the user's PATH
	Comments  bool // the harness allows comments
}

var serversKey = jsonedit.Path{"mcpServers"}

// Add implements Content.
func (j JSONServer) Add(text string, force bool) (string, error) {
	doc, err := parseJSON(text, j.Comments, serversKey)
	if err != nil {
		return "", err
	}
	path, wanted := serversKey.Key(serverName), j.Site.server(j.ShortPath)
	wanted.Type = "stdio"
	current := serverInJSON(doc.Get(path))
	switch _, ours := current.arguments(); {
	case !ours && !force && doc.Get(path).Exists():
		return "", errForeign
	case !ours:
		doc.Set(path, wanted)
	case !j.Site.keeps(current, wanted):
		doc.Set(path.Key("command"), wanted.Command)
		doc.Set(path.Key("args"), wanted.Args)
	}
	return doc.Text()
}

// Remove implements Content.
func (JSONServer) Remove(text string) (string, bool, error) {
	doc, err := jsonedit.Parse(text)
	if err != nil {
		return "", false, err
	}
	if _, ours := serverInJSON(doc.Get(serversKey.Key(serverName))).arguments(); !ours {
		return text, false, nil
	}
	doc.Delete(serversKey.Key(serverName))
	deleteIfEmpty(doc, serversKey)
	rest, err := doc.Text()
	return rest, isBare(doc), err
}

func serverInJSON(entry gjson.Result) server {
	return server{Command: entry.Get("command").Str, Args: stringsOf(entry.Get("args"))}
}

// TOMLServer is our MCP server as a table below "mcp_servers" in a TOML file.
type TOMLServer struct{ Site Site }

var serverTable = tomledit.Table{Parent: "mcp_servers", Name: serverName}

// Add implements Content.
func (t TOMLServer) Add(text string, force bool) (string, error) {
	entry, err := serverTable.Get(text)
	if err != nil {
		return "", err
	}
	current, wanted := serverInTOML(entry), t.Site.server(false)
	pairs := []string{"command = " + tomlString(wanted.Command), "args = [" + tomlStrings(wanted.Args) + "]"}
	switch _, ours := current.arguments(); {
	case ours && t.Site.keeps(current, wanted):
		return text, nil
	case ours:
		return serverTable.Replace(text, pairs...)
	case entry != nil && !force:
		return "", errForeign
	case entry != nil:
		if text, err = serverTable.Remove(text); err != nil {
			return "", err
		}
	}
	return serverTable.Add(text, pairs...)
}

// Remove implements Content.
func (TOMLServer) Remove(text string) (string, bool, error) {
	entry, err := serverTable.Get(text)
	if _, ours := serverInTOML(entry).arguments(); !ours {
		return text, false, err
	}
	rest, err := serverTable.Remove(text)
	return rest, rest == "", err
}

func serverInTOML(entry any) (found server) {
	table, _ := entry.(map[string]any)
	found.Command, _ = table["command"].(string)
	args, _ := table["args"].([]any)
	for _, arg := range args {
		found.Args = append(found.Args, fmt.Sprint(arg))
	}
	return found
}

// tomlString quotes a path or a script, neither of which has the control characters that Go spells differently.
func tomlString(text string) string { return strconv.Quote(text) }

func tomlStrings(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = tomlString(text)
	}
	return strings.Join(quoted, ", ")
}
