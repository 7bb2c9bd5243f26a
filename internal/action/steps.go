package action

// Steps is a set of a call's commands, by their Step. It tells the first 64 apart, and holds all later ones.
type Steps uint64

// AllSteps holds every command.
const AllSteps = ^Steps(0)

// StepsBefore returns the first n.
func StepsBefore(n int) Steps { return ^(AllSteps << n) }

// With adds a step.
func (s Steps) With(step int) Steps { return s | 1<<step }

// Has reports whether the step is in the set.
func (s Steps) Has(step int) bool { return step >= 64 || s>>step&1 != 0 }
