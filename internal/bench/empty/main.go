// Empty does nothing. It is the cost of starting a Go program, against which the hook is measured.
package main

func main() {}
