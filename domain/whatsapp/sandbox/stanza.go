package sandbox

import (
	"fmt"
	"time"

	wabin "go.mau.fi/whatsmeow/binary"
	"go.mau.fi/whatsmeow/types"
)

type (
	node  = wabin.Node
	attrs = wabin.Attrs
)

func el(tag string, a attrs, children ...node) node {
	if len(children) == 0 {
		return node{Tag: tag, Attrs: a}
	}
	return node{Tag: tag, Attrs: a, Content: children}
}

func leaf(tag string, data []byte) node { return node{Tag: tag, Content: data} }

func attr(n node, key string) string {
	if v, ok := n.Attrs[key]; ok {
		return fmt.Sprint(v)
	}
	return ""
}

// child returns the node at path, or the zero node.
func child(n node, path ...string) node {
	if found, ok := n.GetOptionalChildByTag(path...); ok {
		return found
	}
	return node{}
}

func children(n node, path ...string) []node {
	list, _ := child(n, path...).Content.([]node)
	return list
}

func content(n node, path ...string) []byte {
	switch v := child(n, path...).Content.(type) {
	case []byte:
		return v
	case nil, []node:
		return nil
	default: // the codec turns short text into tokens and JIDs
		return fmt.Append(nil, v)
	}
}

// notification is one from the service itself.
func notification(kind string, body node) node {
	return el("notification", attrs{"type": kind, "id": randomID(), "from": types.ServerJID, "t": time.Now().Unix()}, body)
}
