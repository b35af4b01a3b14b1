package main

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"sync"

	"github.com/daulet/tokenizers"
)

const probe = "A tokenizer that loaded can encode this: 1,234 naïve words."

type session struct {
	tokenizer *tokenizers.Tokenizer
	job       job
	failure   error // of a timed call
}

// job is an operation with its arguments ready, so that running it only calls the engine.
type job struct {
	calls  int
	call   func(index int)
	output func(index int) any
}

func newJob[Argument, Result any](arguments []Argument, call func(Argument) Result) job {
	return job{
		calls:  len(arguments),
		call:   func(index int) { call(arguments[index]) },
		output: func(index int) any { return call(arguments[index]) },
	}
}

func (j job) run(start, stop, repeat int) {
	for ; repeat > 0; repeat-- {
		for index := start; index < stop; index++ {
			j.call(index)
		}
	}
}

func (j job) outputs() []any {
	outputs := make([]any, j.calls)
	for index := range outputs {
		outputs[index] = j.output(index)
	}
	return outputs
}

func (s *session) load(model string, setup [][2]json.RawMessage) (err error) {
	var length [1]uint32
	for _, call := range setup {
		if string(call[0]) != `"set_truncation"` {
			return unsupported(fmt.Sprintf("The Go binding has no %s.", call[0]))
		}
		if err := json.Unmarshal(call[1], &length); err != nil {
			return err
		}
	}
	if length[0] == 0 {
		s.tokenizer, err = tokenizers.FromFile(model)
		return err
	}
	content, err := os.ReadFile(model)
	if err != nil {
		return err
	}
	s.tokenizer, err = tokenizers.FromBytesWithTruncation(content, length[0], tokenizers.TruncationDirectionRight)
	return err
}

func (s *session) prepare(asked request) error {
	switch asked.Operation {
	case "load":
		s.job = s.loading(asked.Model)
		return nil
	case "encode":
		texts, err := readItems[string](asked.Items)
		s.job = newJob(texts, s.encode)
		return err
	case "concurrent":
		batches, err := readItems[[]string](asked.Items)
		s.job = newJob(batches, s.encodeConcurrently)
		return err
	case "decode":
		texts, err := readItems[string](asked.Items)
		s.job = newJob(s.encodeConcurrently(texts), func(ids []uint32) string { return s.tokenizer.Decode(ids, false) })
		return err
	}
	return unsupported(fmt.Sprintf("The Go binding has no `%s`.", asked.Operation))
}

func readItems[Item any](path string) (items []Item, err error) {
	content, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(content, &items)
	}
	return items, err
}

func (s *session) loading(model string) job {
	// Earlier tokenizers are never closed: freeing one is not part of loading.
	load := func(int) { s.failure = s.load(model, nil) }
	output := func(int) any {
		if s.tokenizer == nil {
			load(0)
		}
		if s.failure != nil {
			return nil
		}
		return s.encode(probe)
	}
	return job{calls: 1, call: load, output: output}
}

// encode asks for ids alone. The binding's Encode would also copy every token's text.
func (s *session) encode(text string) []uint32 {
	if ids := s.tokenizer.EncodeWithOptions(text, false).IDs; ids != nil {
		return ids
	}
	return []uint32{} // nil would be null in JSON
}

func (s *session) encodeConcurrently(texts []string) [][]uint32 {
	encoded := make([][]uint32, len(texts))
	threads := runtime.GOMAXPROCS(0)
	var running sync.WaitGroup
	for thread := 0; thread < threads; thread++ {
		running.Add(1)
		go func(start, stop int) {
			defer running.Done()
			for index := start; index < stop; index++ {
				encoded[index] = s.encode(texts[index])
			}
		}(len(texts)*thread/threads, len(texts)*(thread+1)/threads)
	}
	running.Wait()
	return encoded
}
