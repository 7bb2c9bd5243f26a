package hookrun

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/tidwall/gjson"

	"worldmodel/internal/action"
)

const (
	maxPayload = 8 << 20
	pipeSize   = 64 << 10
	// drainWait bounds the reading of a payload's unwanted rest. Some harnesses fail a hook that stops reading.
	drainWait = time.Second

	byteOrderMark = "\xef\xbb\xbf"
)

// readPayload returns one JSON object, without waiting for the end of input, which some harnesses never send.
// With an error it returns as much as there was.
func readPayload(stdin io.Reader) (string, error) {
	// Nearly every payload comes whole in the first read, and then needs no decoder to find its end.
	buffered := bufio.NewReaderSize(stdin, pipeSize)
	_, _ = buffered.Peek(1) // an error comes again below
	if first, _ := buffered.Peek(buffered.Buffered()); bytes.HasPrefix(first, []byte("{")) && gjson.ValidBytes(first) {
		return string(bytes.TrimSpace(first)), nil
	}
	for { // Cursor on Windows sends one mark or two
		if first, _ := buffered.Peek(1); len(first) == 0 || first[0] != byteOrderMark[0] {
			break
		}
		if mark, _ := buffered.Peek(len(byteOrderMark)); string(mark) != byteOrderMark {
			break
		}
		_, _ = buffered.Discard(len(byteOrderMark)) // they are in the buffer
	}

	var seen bytes.Buffer
	limited := &io.LimitedReader{R: buffered, N: maxPayload}
	var payload json.RawMessage
	err := json.NewDecoder(io.TeeReader(limited, &seen)).Decode(&payload)
	switch {
	case err == nil:
		return string(payload), nil
	case errors.Is(err, io.EOF):
		return "", errors.New("the harness sent no payload")
	case limited.N == 0:
		err = fmt.Errorf("%w: the payload is over %d MiB", action.ErrLimit, maxPayload>>20)
	default:
		err = fmt.Errorf("the payload is not JSON (%w)", err)
	}
	drain(buffered)
	return seen.String(), err
}

func drain(input io.Reader) {
	done := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, input) // it is being thrown away
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(drainWait):
	}
}
