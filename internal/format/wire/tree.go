package wire

import "iter"

// A tree is the content of a metadata record. It is flat and free of pointers
// because building [Element] values would take half the time of reading a small recording.
type tree struct {
	strings []string
	words   []uint32 // the nodes, each followed by its descendants
}

// A node is an element of a tree. Its words are its name, the number of its attributes,
// their keys and values, and where its last descendant ends.
type node struct {
	*tree
	at uint32
}

const nodeWords = 3 // without the attributes

func (n node) name() string { return n.strings[n.words[n.at]] }

func (n node) attrs() []uint32 { return n.words[n.at+2:][:2*n.words[n.at+1]] }

func (n node) firstChild() uint32 { return n.at + nodeWords + 2*n.words[n.at+1] }

func (n node) end() uint32 { return n.words[n.firstChild()-1] }

// attr is like [Element.Attr].
func (n node) attr(key string) (string, bool) {
	for attrs := n.attrs(); len(attrs) > 1; attrs = attrs[2:] {
		if n.strings[attrs[0]] == key {
			return n.strings[attrs[1]], true
		}
	}
	return "", false
}

// flag reads "false" as false, as its writer meant, although the JDK tests only for presence.
func (n node) flag(key string) bool {
	value, present := n.attr(key)
	return present && value != "false"
}

// children returns the children with the given name, or all if it is empty.
func (n node) children(name string) iter.Seq[node] {
	return func(yield func(node) bool) {
		for c, end := (node{n.tree, n.firstChild()}), n.end(); c.at < end; c.at = c.end() {
			if (name == "" || c.name() == name) && !yield(c) {
				return
			}
		}
	}
}

func (n node) child(name string) (node, bool) {
	for c := range n.children(name) {
		return c, true
	}
	return node{}, false
}

func (n node) count(name string) (children int) {
	for range n.children(name) {
		children++
	}
	return children
}

// parseTree decodes the string table and the elements that fill body.
func parseTree(body []byte) (root node, ok bool) {
	if len(body) > maxMetadataBytes {
		return root, false
	}
	t := new(tree)
	p := t.readStrings(body)
	ok = p < len(body) && t.readWords(body[p:]) && t.link(0, 0) == len(t.words)
	return node{tree: t}, ok
}

// readStrings returns the position after the string table that begins b.
func (t *tree) readStrings(b []byte) int {
	n, p := Varint(b, 0)
	if n > uint64(len(b)) {
		return Overrun
	}
	ends := make([]uint32, n)
	text := make([]byte, 0, len(b)*2/3) // the usual share of the strings
	for i := range ends {
		next := SkipString(b, p, len(b))
		if next > len(b) || b[p] == StringPooled {
			return Overrun
		}
		text = AppendText(text, b, p)
		ends[i] = uint32(len(text))
		p = next
	}
	all, start := string(ToUTF8(text)), uint32(0)
	t.strings = make([]string, n)
	for i, end := range ends {
		t.strings[i] = all[start:end]
		start = end
	}
	return p
}

// readWords decodes the varints that fill b.
func (t *tree) readWords(b []byte) bool {
	words, n, p := make([]uint32, len(b)), 0, 0
	for ; p < len(b); n++ {
		word := uint64(b[p])
		if word < 0x80 {
			p++
		} else if word, p = smallVarint(b, p); word > maxMetadataBytes {
			return false
		}
		words[n] = uint32(word)
	}
	t.words = words[:n]
	return p == len(b)
}

// link checks the node at words[at:] and its descendants, and returns where they end.
// It overwrites the node's count of children with that position, so that a walk can step over them at once.
func (t *tree) link(at, depth int) int {
	words, strings := t.words, uint32(len(t.strings))
	if at+nodeWords > len(words) || words[at] >= strings || depth > maxNesting {
		return Overrun
	}
	last := at + nodeWords - 1 + 2*int(words[at+1])
	if last >= len(words) {
		return Overrun
	}
	for _, word := range words[at+2 : last] {
		if word >= strings {
			return Overrun
		}
	}
	end := last + 1
	for n := words[last]; n > 0 && end <= len(words); n-- {
		end = t.link(end, depth+1)
	}
	words[last] = uint32(end)
	return end
}
