package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tidwall/gjson"
)

const (
	maxMessage = 16 << 20
	// lastCallsWait bounds the wait for calls that still run when the input ends.
	lastCallsWait = 5 * time.Second
	parseError    = `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"each line must be one JSON-RPC message"}}` + "\n"
)

// stdio stands between the streams and the SDK, which would end the server at a line that it cannot parse, and drop
// the calls that are under way when the input ends.
type stdio struct {
	lines  *bufio.Scanner
	unread []byte

	writing    sync.Mutex
	out        io.Writer
	unanswered atomic.Int64
	answered   chan struct{}
}

func newStdio(in io.Reader, out io.Writer) *stdio {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxMessage)
	return &stdio{lines: lines, out: out, answered: make(chan struct{}, 1)}
}

func (s *stdio) Read(p []byte) (int, error) {
	for len(s.unread) == 0 {
		if !s.lines.Scan() {
			s.awaitAnswers()
			if err := s.lines.Err(); err != nil {
				return 0, err
			}
			return 0, io.EOF
		}
		line := bytes.TrimSpace(bytes.TrimPrefix(s.lines.Bytes(), []byte("\uFEFF")))
		if len(line) == 0 {
			continue
		}
		if s.admit(line) {
			s.unread = append(bytes.Clone(line), '\n')
		} else if _, err := s.send([]byte(parseError)); err != nil {
			return 0, err
		}
	}
	n := copy(p, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

// admit reports whether the SDK can take a line, and notes if it is owed an answer. Batches are the SDK's to judge.
func (s *stdio) admit(line []byte) bool {
	if !json.Valid(line) {
		return false
	}
	message, err := jsonrpc.DecodeMessage(line)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		s.unanswered.Add(1)
	}
	return err == nil || line[0] == '['
}

func (s *stdio) awaitAnswers() {
	for deadline := time.After(lastCallsWait); s.unanswered.Load() > 0; {
		select {
		case <-s.answered:
		case <-deadline:
			return
		}
	}
}

// Write gets one whole message from the SDK.
func (s *stdio) Write(message []byte) (int, error) {
	n, err := s.send(message)
	if gjson.GetBytes(message, "id").Exists() && !gjson.GetBytes(message, "method").Exists() {
		s.unanswered.Add(-1)
		select {
		case s.answered <- struct{}{}:
		default:
		}
	}
	return n, err
}

func (s *stdio) send(message []byte) (int, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.out.Write(message)
}

// Close leaves the streams to their owner.
func (s *stdio) Close() error { return nil }
