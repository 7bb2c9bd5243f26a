package shell

import (
	"cmp"
	"path"
	"strings"
)

func (r *runner) curl(args []string) status {
	o := parseOptions(args, "o d F T H X u A b c e m w x K D E r C output output-dir data data-binary data-raw "+
		"data-urlencode json form upload-file header request user user-agent cookie max-time write-out proxy retry")
	r.noteReads(o.values("T upload-file"))
	for _, value := range o.values("d F data data-binary json form") {
		if before, name, ok := strings.Cut(value, "@"); ok && (before == "" || strings.HasSuffix(before, "=")) {
			r.noteReads([]string{name})
		}
	}
	targets := o.values("o output")
	if o.has("O remote-name remote-name-all") && !o.has("J remote-header-name") {
		targets = append(targets, remoteNames(o.operands)...)
	}
	return r.download(targets, o.value("output-dir"))
}

func (r *runner) wget(args []string) status {
	o := parseOptions(args, "O P o a t T U i e output-document directory-prefix header user-agent tries timeout")
	switch {
	case o.has("spider r recursive m mirror"):
		return r.opaque()
	case o.has("O output-document"):
		return r.download(o.values("O output-document"), "")
	}
	return r.download(remoteNames(o.operands), o.value("P directory-prefix"))
}

func (r *runner) download(targets []string, dir string) status {
	r.within(dir, func() status {
		for _, name := range targets {
			if name != "-" {
				r.files.Write(r.path(name), unknown)
			}
		}
		return likely
	})
	return r.unknownOutput()
}

func remoteNames(urls []string) []string {
	var names []string
	for _, url := range urls {
		url, _, _ = strings.Cut(url, "?")
		_, address, _ := strings.Cut(url, "://")
		if _, file := path.Split(address); strings.Contains(address, "/") {
			names = append(names, cmp.Or(file, unknown))
		}
	}
	return names
}
