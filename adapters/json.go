package adapters

import (
	"errors"
	"fmt"
	"time"

	"github.com/tidwall/gjson"
)

// object is a JSON object split once into its members, so that a large value is not scanned again for each key.
type object []member

type member struct {
	key   string
	value gjson.Result
}

func members(value gjson.Result) object {
	if !value.IsObject() {
		return nil
	}
	found := make(object, 0, 16)
	value.ForEach(func(key, value gjson.Result) bool {
		found = append(found, member{key.Str, value})
		return true
	})
	return found
}

// open splits a payload, and returns the name of its event.
func open(payload, nameKey string) (object, string, error) {
	fields := members(gjson.Parse(payload))
	name := fields.text(nameKey)
	if name == "" {
		return nil, "", fmt.Errorf("the payload has no %s", nameKey)
	}
	return fields, name, nil
}

func (o object) get(key string) gjson.Result {
	for i := range o {
		if o[i].key == key {
			return o[i].value
		}
	}
	return gjson.Result{}
}

// text returns the first of the keys' values that is a string with something in it.
func (o object) text(keys ...string) string {
	for _, key := range keys {
		if value := o.get(key); value.Type == gjson.String && value.Str != "" {
			return value.Str
		}
	}
	return ""
}

func (o object) milliseconds(key string) time.Duration {
	return time.Duration(o.get(key).Num * float64(time.Millisecond))
}

// need checks that the keys hold strings. A write that has lost its content must not read as one that empties a file.
func (o object) need(keys ...string) error {
	for _, key := range keys {
		if o.get(key).Type != gjson.String {
			return errors.New("the tool's input has no text under " + key)
		}
	}
	return nil
}
