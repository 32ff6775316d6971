// Command bare is the least that a client can do: it posts requests that are
// already encoded, reads each stream line by line, and keeps nothing.
//
// usage: bare URL STREAMS < requests.gob
package main

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"log"
	"net/http"
	"os"
	"strconv"
	"sync"
)

func main() {
	url := os.Args[1]
	streams, err := strconv.Atoi(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	var tails map[string][]string // a body is a head and one of its tails
	if err := gob.NewDecoder(os.Stdin).Decode(&tails); err != nil {
		log.Fatal(err)
	}

	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: streams}}
	queue := make(chan [2]string, streams)
	var workers sync.WaitGroup
	for range streams {
		workers.Go(func() {
			var body []byte
			for parts := range queue {
				body = append(append(body[:0], parts[0]...), parts[1]...)
				ask(client, url, body)
			}
		})
	}
	for head := range tails {
		for _, tail := range tails[head] {
			queue <- [2]string{head, tail}
		}
	}
	close(queue)
	workers.Wait()
}

func ask(client *http.Client, url string, body []byte) {
	response, err := client.Post(url, "application/json", bytes.NewReader(body))
	if err != nil {
		log.Fatal(err)
	}
	complete := false
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		complete = complete || string(lines.Bytes()) == "data: [DONE]"
	}
	response.Body.Close()
	if !complete {
		log.Fatalf("a stream ended early (%s)", response.Status)
	}
}
