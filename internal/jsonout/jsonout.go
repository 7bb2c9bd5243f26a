// Package jsonout writes the small JSON objects of a tool event, where the first use of encoding/json costs more than the rest.
package jsonout

import "github.com/tidwall/gjson"

// Object is a JSON object being written. Its methods leave out empty values, since harnesses drop a reply that has a null
// or an empty decision, and an object with no member is no bytes at all.
type Object []byte

// Text adds a string.
func (o Object) Text(key, value string) Object {
	if value == "" {
		return o
	}
	return append(gjson.AppendJSONString(o.open(key), value), '}')
}

// Texts adds a list of strings.
func (o Object) Texts(key string, values []string) Object {
	if len(values) == 0 {
		return o
	}
	o = append(o.open(key), '[')
	for _, value := range values {
		o = append(gjson.AppendJSONString(o, value), ',')
	}
	return append(o[:len(o)-1], ']', '}')
}

// Raw adds a value that is JSON already.
func (o Object) Raw(key string, value []byte) Object {
	if len(value) == 0 {
		return o
	}
	return append(append(o.open(key), value...), '}')
}

func (o Object) open(key string) Object {
	if len(o) == 0 {
		o = append(make(Object, 0, 1024), '{')
	} else {
		o[len(o)-1] = ','
	}
	return append(gjson.AppendJSONString(o, key), ':')
}
