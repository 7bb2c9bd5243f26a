package dashboard

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"worldmodel/internal/loopback"
	"worldmodel/internal/store"
	"worldmodel/internal/tuning"
	"worldmodel/kv"
)

const (
	prefix = "/api/v1/"

	maxBody    = 4 << 10
	maxValue   = 2 << 10
	usualLimit = 25
	maxLimit   = 100
	maxOffset  = 10_000
)

type object = map[string]any

type route struct {
	method, name string
	answer       func(*Server, *request) (any, error)
}

// routes takes ids in the query or the body, since an imported one may hold slashes or be "..".
func routes() []route {
	const get, post = http.MethodGet, http.MethodPost
	return []route{
		{post, "session", (*Server).postSession},
		{get, "status", (*Server).getStatus},
		{get, "activity", (*Server).getActivity},
		{get, "verdicts", (*Server).getVerdicts},
		{get, "learned", (*Server).getLearned},
		{get, "review", (*Server).getReview},
		{get, "rules", (*Server).getRules},
		{get, "rule", (*Server).getRule},
		{get, "backtest", (*Server).getBacktest},
		{get, "memories", (*Server).getMemories},
		{get, "timeline", (*Server).getTimeline},
		{get, "memory", (*Server).getMemory},
		{get, "links", (*Server).getLinks},
		{get, "contradictions", (*Server).getContradictions},
		{get, "compactions", (*Server).getCompactions},
		{get, "compaction", (*Server).getCompaction},
		{get, "changes", (*Server).getChanges},
		{post, "decide", changing((*Server).decide)},
		{post, "standing", changing((*Server).setStanding)},
		{post, "resolve", changing((*Server).resolve)},
		{post, "undo", changing((*Server).undo)},
	}
}

func (s *Server) serveAPI(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != prefix+"session" && !loopback.Bears(r, s.token) {
		w.Header().Set("WWW-Authenticate", `Bearer realm="world-model"`)
		sendFailure(w, fail(unauthorized, "the token is missing or wrong; open the whole address that `world-model dashboard` printed, or send `Authorization: Bearer TOKEN`"))
		return
	}
	if answer, err := s.route(w, r); err != nil {
		sendFailure(w, err)
	} else {
		send(w, http.StatusOK, answer)
	}
}

func (s *Server) route(w http.ResponseWriter, r *http.Request) (any, error) {
	for _, route := range routes() {
		if r.URL.Path != prefix+route.name {
			continue
		}
		if r.Method != route.method {
			w.Header().Set("Allow", route.method)
			return nil, fail(wrongMethod, "%s takes %s", r.URL.Path, route.method)
		}
		parsed, err := parse(w, r)
		if err != nil {
			return nil, err
		}
		return route.answer(s, parsed)
	}
	return nil, fail(notFound, "there is no such route; docs/reference/dashboard.md lists those under %s", prefix)
}

// request is a call of the API, with the page of a list that it asks for.
type request struct {
	ctx           context.Context
	query         url.Values
	body          io.Reader
	offset, limit int
}

func parse(w http.ResponseWriter, r *http.Request) (*request, error) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, fail(badRequest, "the query cannot be read: %v", err)
	}
	for name := range query {
		if len(query.Get(name)) > maxValue {
			return nil, fail(badRequest, "%.40s may have %d bytes; shorten it", name, maxValue)
		}
	}
	parsed := &request{ctx: r.Context(), query: query, body: http.MaxBytesReader(w, r.Body, maxBody)}
	if parsed.offset, err = parsed.number("offset", 0, 0, maxOffset); err == nil {
		parsed.limit, err = parsed.number("limit", usualLimit, 1, maxLimit)
	}
	return parsed, err
}

func (r *request) number(name string, usual, least, most int) (int, error) {
	if r.query.Get(name) == "" {
		return usual, nil
	}
	n, err := strconv.Atoi(r.query.Get(name))
	if err != nil || n < least || n > most {
		return 0, fail(badRequest, "%s must be a whole number from %d to %d", name, least, most)
	}
	return n, nil
}

func (r *request) id() (string, error) {
	if id := r.query.Get("id"); id != "" {
		return id, nil
	}
	return "", fail(badRequest, "give an id, as in ?id=ID")
}

// reach is how many items show both the page and whether there are more.
func (r *request) reach() int { return r.offset + r.limit + 1 }

func (r *request) decode(into any) error {
	decoder := json.NewDecoder(r.body)
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if _, isOver := errors.AsType[*http.MaxBytesError](err); isOver {
		return fail(tooLarge, "a body may have %d bytes", maxBody)
	} else if err != nil {
		return fail(badRequest, "the body must be one JSON object with this route's keys: %v", err)
	} else if decoder.More() {
		return fail(badRequest, "the body must be one JSON object; send each change by itself")
	}
	return nil
}

// list is one page.
type list[T any] struct {
	Items []T      `json:"items"`
	More  bool     `json:"more"`
	Total *int     `json:"total,omitempty"`
	Notes []string `json:"notes,omitempty"`
}

// paged takes the page from the start of a list, or from all of it, and gives each item its form.
func paged[From, To any](r *request, start []From, form func(From) To) list[To] {
	page := list[To]{Items: []To{}, More: len(start) >= r.reach()}
	for _, item := range start[min(len(start), r.offset):min(len(start), r.offset+r.limit)] {
		page.Items = append(page.Items, form(item))
	}
	return page
}

func (l list[T]) of(total int) list[T] {
	l.Total = &total
	return l
}

func same[T any](item T) T { return item }

// patient bounds the wait for the store's lock.
func (s *Server) patient(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, s.lockWait)
}

func (s *Server) read(r *request, use func(*store.Reader) error) error {
	ctx, cancel := s.patient(r.ctx)
	defer cancel()
	return store.Read(ctx, s.Project.Store, use)
}

// code names a kind of failure for programs.
type code string

const (
	badRequest   code = "bad_request"
	unauthorized code = "unauthorized"
	forbidden    code = "forbidden"
	readOnly     code = "read_only"
	notFound     code = "not_found"
	wrongMethod  code = "wrong_method"
	refused      code = "refused"
	tooLarge     code = "too_large"
	damaged      code = "damaged"
	failed       code = "failed"
	busy         code = "busy"
)

func statuses() map[code]int {
	return map[code]int{
		badRequest: http.StatusBadRequest, unauthorized: http.StatusUnauthorized, forbidden: http.StatusForbidden, readOnly: http.StatusForbidden,
		notFound: http.StatusNotFound, wrongMethod: http.StatusMethodNotAllowed, refused: http.StatusConflict, tooLarge: http.StatusRequestEntityTooLarge,
		damaged: http.StatusInternalServerError, failed: http.StatusInternalServerError, busy: http.StatusServiceUnavailable,
	}
}

type failure struct {
	Code    code   `json:"code"`
	Message string `json:"message"`
}

func (f *failure) Error() string { return f.Message }

func fail(kind code, format string, args ...any) error {
	return &failure{kind, fmt.Sprintf(format, args...)}
}

// classify gives an error of no known kind the code otherwise.
func classify(err error, otherwise code) *failure {
	kind := otherwise
	switch known, isKnown := errors.AsType[*failure](err); {
	case isKnown:
		kind = known.Code
	case errors.Is(err, kv.ErrBusy):
		kind = busy
	case errors.Is(err, kv.ErrReadOnly):
		kind = readOnly
	case errors.Is(err, kv.ErrDamaged), errors.Is(err, store.ErrLost):
		kind = damaged
	case errors.Is(err, store.ErrNoMemory), errors.Is(err, tuning.ErrNoRule):
		kind = notFound
	}
	return &failure{kind, err.Error()}
}

func sendFailure(w http.ResponseWriter, err error) {
	f := classify(err, failed)
	send(w, statuses()[f.Code], object{"error": f})
}

func send(w http.ResponseWriter, status int, value any) {
	body, err := json.Marshal(value)
	if err != nil {
		sendFailure(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(body, '\n')) // fails only if the client has gone
}
