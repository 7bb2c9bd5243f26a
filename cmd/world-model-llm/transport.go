package main

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
)

const maxResponse = 1 << 20

// client keeps the key and the text to the endpoint: it follows no redirect, and shows no proxy a request in the clear.
func client() *http.Client {
	return &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return errRedirect },
		Transport: bounded{&http.Transport{Proxy: func(r *http.Request) (*url.URL, error) {
			if r.URL.Scheme != "https" {
				return nil, nil
			}
			return http.ProxyFromEnvironment(r)
		}}},
	}
}

var errRedirect = errors.New("it redirects, which is not followed; set url to the final address")

// bounded cuts off a response that does not end.
type bounded struct{ http.RoundTripper }

func (b bounded) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := b.RoundTripper.RoundTrip(r)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxResponse)
	}
	return response, err
}

func httpError(status int, message string) reply {
	return reply{Status: status, Error: cmp.Or(message, http.StatusText(status), "an error")}
}
