// This program is compiled beside generated structs and a list of them, named all. It decodes each recording
// that it is given into the structs and prints the events as JSON. It also writes them to FILE.again.
package main

import (
	"encoding/json"
	"log"
	"math"
	"os"
	"reflect"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/jfrwriter"
)

// A kind is one of the structs. All else is done by reflection, since 200 instances of more code take long to compile.
type kind struct {
	typ      reflect.Type
	register func(*jfrwriter.Writer) (any, error)
}

func kindOf[T any]() kind {
	return kind{reflect.TypeFor[T](), func(w *jfrwriter.Writer) (any, error) { return jfrwriter.Register[T](w) }}
}

func main() {
	for _, name := range os.Args[1:] {
		r, err := jfrreader.Open(name, nil)
		check(err)
		w, err := jfrwriter.Create(name+".again", &jfrwriter.Options{AllowNonPortable: true})
		check(err)
		for chunk, err := range r.Chunks() {
			check(err)
			for _, k := range all {
				decode(chunk, k, w)
			}
		}
		check(w.Close())
	}
}

func decode(chunk *jfrreader.Chunk, k kind, w *jfrwriter.Writer) {
	eventType, err := k.register(w)
	check(err)
	name, commit := nameOf(k.typ.Field(0)), reflect.ValueOf(eventType).MethodByName("Commit")
	for e, err := range chunk.Events(name) {
		check(err)
		ev := reflect.New(k.typ)
		check(e.Decode(ev.Interface()))
		check(json.NewEncoder(os.Stdout).Encode(map[string]any{"type": name, "values": plain(ev)}))
		err, _ = commit.Call([]reflect.Value{reflect.Zero(commit.Type().In(0)), ev})[0].Interface().(error)
		check(err)
	}
}

func nameOf(f reflect.StructField) string {
	name, _, _ := strings.Cut(f.Tag.Get("jfr"), ",")
	return name
}

// plain returns times and durations as nanoseconds, and structs by the names in their tags.
func plain(v reflect.Value) any {
	switch x := v.Interface().(type) {
	case time.Time:
		if x.IsZero() {
			return math.MinInt64
		}
		return x.UnixNano()
	case float32, float64:
		if math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0) {
			return nil
		}
	}
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			return nil
		}
		return plain(v.Elem())
	case reflect.Slice:
		list := []any{}
		for i := range v.Len() {
			list = append(list, plain(v.Index(i)))
		}
		return list
	case reflect.Struct:
		object := make(map[string]any)
		for f, member := range v.Fields() {
			if !f.IsExported() {
				continue
			}
			if object[nameOf(f)] = plain(member); strings.HasSuffix(f.Tag.Get("jfr"), ",char") {
				object[nameOf(f)] = string(rune(member.Uint()))
			}
		}
		return object
	}
	return v.Interface()
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
