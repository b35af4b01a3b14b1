// Ten benchmarks of the kind that a tokenizer has.
package text

import (
	_ "embed"
	"encoding/json"
	"hash/crc32"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"testing"
)

// Lookup makes this many passes: 20, or 21 for a slowdown of 5% with the same machine code.
//
//go:embed passes.txt
var passes string

var (
	words = makeWords(1000)
	text  = strings.Join(words, " ")
	sink  int
)

func makeWords(count int) []string {
	syllables := strings.Fields("to ken iz er Un re ing é the a 42 st")
	made, state := make([]string, count), uint32(1)
	for i := range made {
		for j := 0; j <= i%3; j++ {
			state = state*1664525 + 1013904223
			made[i] += syllables[int(state>>16)%len(syllables)]
		}
	}
	return made
}

func count() map[string]int {
	counts := map[string]int{}
	for _, word := range words {
		counts[word]++
	}
	return counts
}

func run(b *testing.B, work func() int) {
	b.ResetTimer()
	for i := 0; i < b.N; i++ {
		sink += work()
	}
}

func BenchmarkLookup(b *testing.B) {
	counts := count()
	times, _ := strconv.Atoi(passes)
	run(b, func() (total int) {
		for pass := 0; pass < times; pass++ {
			for _, word := range words[:200] {
				total += counts[word]
			}
		}
		return total
	})
}

func BenchmarkCount(b *testing.B) { run(b, func() int { return len(count()) }) }

func BenchmarkSplit(b *testing.B) { run(b, func() int { return len(strings.Fields(text)) }) }

func BenchmarkJoin(b *testing.B) { run(b, func() int { return len(strings.Join(words, " ")) }) }

func BenchmarkLower(b *testing.B) { run(b, func() int { return len(strings.ToLower(text)) }) }

func BenchmarkReplace(b *testing.B) {
	run(b, func() int { return len(strings.ReplaceAll(text, " ", "▁")) })
}

func BenchmarkChecksum(b *testing.B) {
	data, table := []byte(text), crc32.MakeTable(crc32.Koopman)
	run(b, func() int { return int(crc32.Checksum(data, table)) })
}

func BenchmarkPattern(b *testing.B) {
	pattern := regexp.MustCompile(`\pL+|\pN+`)
	run(b, func() int { return len(pattern.FindAllStringIndex(text[:1000], -1)) })
}

func BenchmarkSort(b *testing.B) {
	run(b, func() int {
		sorted := append([]string(nil), words...)
		sort.Strings(sorted)
		return len(sorted[0])
	})
}

func BenchmarkSave(b *testing.B) {
	run(b, func() int {
		saved, _ := json.Marshal(words)
		return len(saved)
	})
}
