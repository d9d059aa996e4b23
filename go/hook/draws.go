//go:build go1.21

package hook

import "math"

// The stand-ins for the functions that draw a random number. A patch holds this file too.

// All the draws that one run forces happen together at least once in so many runs.
const rarest = 1 << 20

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Below stands in for Intn and its kin.
func Below[T integer](key uint64, source Source, original func(T) T, count T) T {
	return T(drawFrom(key, source, "number", uint64(count), uint64(original(count))))
}

// Bits is given the result of Int63 or its kin, and its width: 0 for that of an int, less the sign.
func Bits[T integer](key uint64, source Source, width int, value T) T {
	count := uint64(math.MaxInt) + 1
	if width > 0 {
		highest := uint64(math.MaxUint64) >> (64 - width)
		count = max(highest, highest+1)
	}
	return T(drawFrom(key, source, "number", count, uint64(value)))
}

// Remainder is given the result of an expression such as rand.Int() % count.
func Remainder[T integer](key uint64, source Source, value, count T) T {
	if count <= 0 {
		return value
	}
	return T(drawFrom(key, source, "number", uint64(count), uint64(value)))
}

// Fraction is given the result of Float64 or Float32, and the width of its mantissa.
func Fraction[T float32 | float64](key uint64, source Source, width int, value T) T {
	count := uint64(1) << width
	natural := uint64(float64(value) * float64(count))
	if forced := drawFrom(key, source, "fraction", count, natural); forced != natural {
		return T(float64(forced) / float64(count))
	}
	return value
}

// Bytes stands in for Read. Its draw is the first two bytes.
func Bytes(key uint64, source Source, original func([]byte) (int, error), buffer []byte) (int, error) {
	n, err := original(buffer)
	drawBytes(key, source, buffer[:n])
	return n, err
}

// BytesFrom stands in for io.ReadFull(rand.Reader, buffer).
func BytesFrom[Reader any](key uint64, original func(Reader, []byte) (int, error), reader Reader, buffer []byte) (int, error) {
	n, err := original(reader, buffer)
	drawBytes(key, Crypto, buffer[:n])
	return n, err
}

func drawBytes(key uint64, source Source, buffer []byte) {
	if len(buffer) == 1 {
		buffer[0] = byte(drawFrom(key, source, "bytes", 1<<8, uint64(buffer[0])))
	} else if len(buffer) > 1 {
		value := drawFrom(key, source, "bytes", 1<<16, uint64(buffer[0])<<8|uint64(buffer[1]))
		buffer[0], buffer[1] = byte(value>>8), byte(value)
	}
}

type bigInt[Self any] interface {
	IsUint64() bool
	Uint64() uint64
	SetUint64(uint64) Self
}

// BigBelow stands in for Int of crypto/rand.
func BigBelow[Reader any, Int bigInt[Int]](key uint64, original func(Reader, Int) (Int, error), reader Reader, count Int) (Int, error) {
	value, err := original(reader, count)
	if err == nil && count.IsUint64() {
		value.SetUint64(drawFrom(key, Crypto, "number", count.Uint64(), value.Uint64()))
	}
	return value, err
}

// Perm stands in for its namesake.
func Perm(key uint64, source Source, original func(int) []int, n int) []int {
	order := original(n)
	if forced, reversed := drawOrder(key, source, n); forced {
		for index := range order {
			if order[index] = index; reversed {
				order[index] = n - 1 - index
			}
		}
	}
	return order
}

// Shuffle stands in for its namesake.
func Shuffle(key uint64, source Source, original func(int, func(int, int)), n int, swap func(int, int)) {
	forced, reversed := drawOrder(key, source, n)
	if !forced {
		original(n, swap)
	}
	for index := 0; reversed && index < n/2; index++ {
		swap(index, n-1-index)
	}
}

// drawOrder takes the order as it was for the low end of all orders, and its reverse for the high end.
func drawOrder(key uint64, source Source, n int) (forced, reversed bool) {
	count := uint64(1)
	for factor := 2; factor <= n && count <= rarest; factor++ {
		count *= uint64(factor)
	}
	if count > rarest {
		return false, false
	}
	value := drawFrom(key, source, "order", count, count)
	return value == 0 || value == count-1, value == count-1
}
