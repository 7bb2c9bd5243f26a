// Package torture has only tests. They hold the store and the hooks to their promises while processes are killed,
// writes fail, the clock jumps and many agents work at once.
//
//	go test ./internal/torture -timeout 1h -long -seed 7
package torture
