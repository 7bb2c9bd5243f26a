package vectors

import (
	"math"
	"slices"
)

// maxSize is the most dimensions that a vector may have.
const maxSize = 8192

// Vector is a direction, with one signed byte for each dimension.
type Vector []byte

// Quantize is not ok for numbers that point nowhere.
func Quantize(numbers []float64) (v Vector, ok bool) {
	if len(numbers) == 0 || len(numbers) > maxSize {
		return nil, false
	}
	largest := max(slices.Max(numbers), -slices.Min(numbers))
	v = make(Vector, len(numbers))
	for i, number := range numbers {
		v[i] = byte(int8(math.Round(number / largest * math.MaxInt8)))
	}
	return v, largest > 0 && largest <= math.MaxFloat64
}

// Cosine is 0 for vectors that cannot be compared.
func (v Vector) Cosine(w Vector) float64 {
	if len(v) != len(w) {
		return 0
	}
	var vw, vv, ww int32
	for i := range v {
		a, b := int32(int8(v[i])), int32(int8(w[i]))
		vw, vv, ww = vw+a*b, vv+a*a, ww+b*b
	}
	return float64(vw) / max(1, math.Sqrt(float64(vv)*float64(ww)))
}

const wordSize = 8

func signsSize(dimensions int) int { return (dimensions + 63) / 64 * wordSize }

// signs has a bit for each dimension, in whole words.
func (v Vector) signs() []byte {
	signs := make([]byte, signsSize(len(v)))
	for i, value := range v {
		signs[i/8] |= value >> 7 << (i % 8)
	}
	return signs
}
