package adapters

import (
	"github.com/tidwall/gjson"

	"worldmodel/internal/action"
)

// CallOf reads a tool call as a harness's transcript records it. It is of the tool Other if the input is not whole.
func CallOf(harness, tool string, input gjson.Result) action.Call {
	read := claudeCall
	switch harness {
	case codex.Name:
		read = codexCall
	case pi.Name:
		read = piCall
	}
	call, err := read(tool, members(input))
	if err != nil {
		return action.Call{}
	}
	return call
}
