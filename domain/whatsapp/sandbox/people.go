package sandbox

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"go.mau.fi/whatsmeow/store"
	"go.mau.fi/whatsmeow/types"
)

// Addressing is how stanzas and history name a user.
type Addressing string

// The addressing modes.
const (
	ByLID    Addressing = "lid"      // by LID, with the number beside it; the default
	ByNumber Addressing = "pn"       // by number, with the LID beside it
	LIDOnly  Addressing = "lid_only" // by LID, with the number hidden
)

// Contact is a WhatsApp user with one phone.
type Contact struct {
	Phone      string // digits, with the country code
	LID        string // derived from Phone if empty
	Name       string // in the owner's address book
	PushName   string // chosen by the user
	Addressing Addressing

	keys *store.Device
}

// Group is a LID-addressed group; the owner is always a member.
type Group struct {
	ID      string // digits@g.us
	Name    string
	Members []string // phone numbers
}

func (c *Contact) pn() types.JID  { return types.NewJID(c.Phone, types.DefaultUserServer) }
func (c *Contact) lid() types.JID { return types.NewJID(c.LID, types.HiddenUserServer) }
func (g *Group) jid() types.JID   { return must(types.ParseJID(g.ID)) }

// address is the name c goes by under an addressing mode; "" means c's own mode.
func (c *Contact) address(mode Addressing) types.JID {
	if cmp.Or(mode, c.Addressing) == ByNumber {
		return c.pn()
	}
	return c.lid()
}

func (c *Contact) hidden() bool { return c.Addressing == LIDOnly }

func (c *Contact) device() *store.Device {
	if c.keys == nil {
		c.keys = newDevice()
	}
	return c.keys
}

var (
	phonePattern = regexp.MustCompile(`^[1-9]\d{6,17}$`)
	groupPattern = regexp.MustCompile(`^\d[\d-]*@g\.us$`)
)

func checkAddressing(mode Addressing) error {
	if !slices.Contains([]Addressing{"", ByLID, ByNumber, LIDOnly}, mode) {
		return fmt.Errorf("unknown addressing %q", mode)
	}
	return nil
}

// userOf strips the plus sign, device and server from a number or JID.
func userOf(name string) string {
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "+"), "@")
	name, _, _ = strings.Cut(name, ":")
	return name
}

// addContact creates a user or updates the fields that are set in with.
func (s *Server) addContact(with Contact) (*Contact, error) {
	if err := checkAddressing(with.Addressing); err != nil {
		return nil, err
	}
	phone := userOf(with.Phone)
	c := s.byUser[phone]
	if c == nil {
		lid := cmp.Or(userOf(with.LID), fmt.Sprintf("2%010d%04d", crc32.ChecksumIEEE([]byte(phone)), crc32.ChecksumIEEE([]byte("lid"+phone))%10000))
		if !phonePattern.MatchString(phone) || !phonePattern.MatchString(lid) || s.byUser[lid] != nil {
			return nil, fmt.Errorf("bad phone number %q or LID %q", with.Phone, with.LID)
		}
		c = &Contact{Phone: phone, LID: lid}
		s.people = append(s.people, c)
		s.byUser[phone], s.byUser[lid] = c, c
	}
	c.Name, c.PushName = cmp.Or(with.Name, c.Name), cmp.Or(with.PushName, c.PushName)
	c.Addressing = cmp.Or(with.Addressing, c.Addressing)
	return c, nil
}

func (s *Server) group(id string) *Group {
	if i := slices.IndexFunc(s.groups, func(g *Group) bool { return g.ID == id }); i >= 0 {
		return s.groups[i]
	}
	return nil
}

// addGroup creates a group or adds a name and members to it.
func (s *Server) addGroup(with Group) (*Group, error) {
	g := s.group(with.ID)
	if g == nil {
		if !groupPattern.MatchString(with.ID) {
			return nil, fmt.Errorf("bad group ID %q", with.ID)
		}
		g = &Group{ID: with.ID, Members: []string{s.self.Phone}}
		s.groups = append(s.groups, g)
	}
	g.Name = cmp.Or(with.Name, g.Name)
	for _, phone := range with.Members {
		c, err := s.addContact(Contact{Phone: phone})
		if err != nil {
			return nil, err
		}
		if !slices.Contains(g.Members, c.Phone) {
			g.Members = append(g.Members, c.Phone)
		}
	}
	return g, nil
}

// chatKey names a chat by group ID or phone number; it is "" for strangers.
func (s *Server) chatKey(name string) string {
	if s.group(name) != nil {
		return name
	}
	if c := s.byUser[userOf(name)]; c != nil {
		return c.Phone
	}
	return ""
}

func (s *Server) chatJID(key string, mode Addressing) types.JID {
	if g := s.group(key); g != nil {
		return g.jid()
	}
	return s.byUser[key].address(mode)
}
