// The Go engine's plain loop, which plain_loop.py builds: plain_loop MODEL ITEMS prints seconds a call.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/daulet/tokenizers"
)

func must[Value any](value Value, err error) Value {
	if err != nil {
		panic(err)
	}
	return value
}

func main() {
	tokenizer := must(tokenizers.FromFile(os.Args[1]))
	var texts []string
	must(0, json.Unmarshal(must(os.ReadFile(os.Args[2])), &texts))
	for len(texts) < 1000 {
		texts = append(texts, texts...)
	}
	pass := func() {
		for _, text := range texts {
			tokenizer.EncodeWithOptions(text, false)
		}
	}
	pass()
	calls, started := 0, time.Now()
	for ; time.Since(started) < 100*time.Millisecond; calls += len(texts) {
		pass()
	}
	fmt.Println(time.Since(started).Seconds() / float64(calls))
}
