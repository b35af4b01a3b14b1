// A worker for github.com/daulet/tokenizers. docs/protocol.md describes the requests.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"strconv"
)

const protocol = 1

type request struct {
	Do, Model, Operation, Items string
	Setup                       [][2]json.RawMessage
	Start, Stop, Repeat         int
	Busy                        bool
}

type reply map[string]any

// unsupported is an error that says why this engine cannot run a case.
type unsupported string

func (why unsupported) Error() string { return string(why) }

func main() {
	descriptor, err := strconv.Atoi(os.Getenv("HARNESS_FD"))
	if err != nil {
		log.Fatal("HARNESS_FD is not set. The harness starts this program: `harness run --engine go-tokenizers`.")
	}
	socket := os.NewFile(uintptr(descriptor), "harness")
	requests, replies := json.NewDecoder(socket), json.NewEncoder(socket)
	var current session
	for {
		var asked request
		if requests.Decode(&asked) != nil {
			return
		}
		answer, err := current.answer(asked)
		if errors.As(err, new(unsupported)) {
			answer = reply{"unsupported": err.Error()}
		} else if err != nil {
			answer = reply{"error": err.Error()}
		}
		if err := replies.Encode(answer); err != nil {
			log.Fatal(err)
		}
		if asked.Busy {
			spinUntilReadable(descriptor)
		}
	}
}

func (s *session) answer(asked request) (reply, error) {
	switch asked.Do {
	case "hello":
		return reply{"protocol": protocol}, nil
	case "load":
		return reply{}, s.load(asked.Model, asked.Setup)
	case "prepare":
		program, err := os.Executable()
		return reply{"origins": []string{program}}, errors.Join(err, s.prepare(asked))
	case "run":
		return timed(func() { s.job.run(asked.Start, asked.Stop, asked.Repeat) }), s.failure
	case "rest":
		return reply{}, nil
	case "outputs":
		return reply{"outputs": s.job.outputs()}, s.failure
	case "memory":
		return allocated(func() { s.job.run(0, s.job.calls, 1) }), s.failure
	}
	return nil, unsupported(fmt.Sprintf("The Go worker has no request %q.", asked.Do))
}
