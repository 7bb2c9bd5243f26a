package mcp

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"worldmodel/internal/handover"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
)

const rootsWait = 3 * time.Second

// Project returns the one that a call is about, with what its team has sent.
func (s *Server) Project(ctx context.Context, request *sdk.CallToolRequest) (project.Project, error) {
	found, err := s.locate(ctx, request)
	if err == nil {
		handover.Program{}.Exchange(found)
	}
	return found, err
}

func (s *Server) locate(ctx context.Context, request *sdk.CallToolRequest) (project.Project, error) {
	found, err := s.options.Locate()
	if err == nil {
		return found, nil
	}
	for _, dir := range s.roots(ctx, request) {
		if found, ok := project.Find(dir, s.options.Env); ok {
			return found, nil
		}
	}
	return found, fmt.Errorf("%w. Or ask the user to start this server as `world-model mcp --project-dir FOLDER`", err)
}

// roots returns the folders that the client has open, if it tells them.
//
//nolint:staticcheck // roots are deprecated, but editors that start servers in the home folder have no other way to name a project
func (s *Server) roots(ctx context.Context, request *sdk.CallToolRequest) (dirs []string) {
	if can := request.ClientCapabilities(); !s.options.UseRoots || ctx.Value(onStdio{}) == nil || can == nil || can.RootsV2 == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, rootsWait)
	defer cancel()
	listed, err := request.Session.ListRoots(ctx, nil)
	if err != nil {
		return nil
	}
	for _, root := range listed.Roots {
		if root == nil {
			continue
		}
		if dir := folderAt(root.URI); filepath.IsAbs(dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func folderAt(uri string) string {
	address, err := url.Parse(uri)
	if err != nil || address.Scheme != "file" || address.Host != "" && address.Host != "localhost" {
		return ""
	}
	return filepath.FromSlash(sysfile.Host.Native(address.Path))
}

func absolute(p project.Project, name string) string {
	return filepath.Join(p.Root, filepath.FromSlash(name))
}
