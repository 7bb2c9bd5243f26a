package rulefile

import "strings"

const conflictText = "this is a merge-conflict marker; finish the merge and delete the markers"

// conflictMarker returns the character of which git made this line a marker, or 0.
func conflictMarker(line string) byte {
	line = strings.TrimRight(line, "\r\n")
	if len(line) < 7 || !strings.ContainsAny(line[:1], "<|=>") || strings.Trim(line[:7], line[:1]) != "" {
		return 0
	}
	return line[0]
}

// sides returns the two files that a merge conflict stands for, with every line at its own number, and the line of
// the first conflict, which is 0 if there is none.
func sides(text string) (ours, theirs string, first int) {
	var left, right strings.Builder
	var within byte
	number := 0
	for line := range strings.Lines(text) {
		number++
		marker := conflictMarker(line)
		if marker == '<' && first == 0 {
			first = number
		}
		if marker == '<' || marker != 0 && within != 0 {
			within, line = marker, "\n"
		}
		if within == '>' {
			within = 0
		}
		left.WriteString(lineIf(within == 0 || within == '<', line))
		right.WriteString(lineIf(within == 0 || within == '=', line))
	}
	return left.String(), right.String(), first
}

func lineIf(keep bool, line string) string {
	if keep {
		return line
	}
	return "\n"
}
