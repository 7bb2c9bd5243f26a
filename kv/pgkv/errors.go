package pgkv

import (
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"

	"worldmodel/kv"
)

// PostgreSQL's codes.
const (
	undefinedTable   = "42P01"
	lockNotAvailable = "55P03"
	readOnly         = "25006"
	noPrivilege      = "42501"
)

func codeOf(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code
	}
	return ""
}

func isMissingTable(err error) bool { return codeOf(err) == undefinedTable }

func translate(err error) error {
	switch codeOf(err) {
	case lockNotAvailable:
		return fmt.Errorf("%w: %w", kv.ErrBusy, err)
	case readOnly, noPrivilege:
		return fmt.Errorf("%w: %w", kv.ErrReadOnly, err)
	}
	return err
}

// asAddressError leaves out the address, in which the driver finds the password only if it is well formed.
func asAddressError(err error) error {
	if bad, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		bare := *bad
		bare.ConnString = "the address"
		return errors.New(bare.Error())
	}
	return err
}
