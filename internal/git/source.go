package git

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
)

// Source is a repository, and what to check out of it. At most one of Branch, Revision
// and Ref is set. With none, it is the default branch.
type Source struct {
	// URL may hold a password or a token.
	URL string
	// Branch may be a tag too. Revision is a tag, a branch or a commit.
	Branch, Revision string
	// Ref is the full name of one that is neither a branch nor a tag.
	Ref string
}

var (
	// safeURL matches an absolute path, a URL of one of git's own transports, and [USER@]HOST:PATH.
	// For any other transport, git would run a program that the URL names.
	safeURL = regexp.MustCompile(`^(/|file://|(git|git\+ssh|https?|ssh)://[^-/]|[\w.][\w.@-]*:([^:/-]|/[^/]))`)
	// safeName matches nothing that git could read as an option, a range or a refspec.
	safeName = regexp.MustCompile(`^([\pL\pN_][\pL\pN_./+-]*)?$`)
	commitID = regexp.MustCompile(`^[[:xdigit:]]+$`)
	// credentials matches the part of a URL before its host. Over ssh, that is only a user's name.
	credentials = regexp.MustCompile(`^(https?://)([^/]+)@`)
)

// HasSafeURL reports whether git can only take the URL for a repository.
func (s Source) HasSafeURL() bool { return safeURL.MatchString(s.URL) }

// HasSafeNames reports whether git can only take the rest for names.
func (s Source) HasSafeNames() bool { return safeName.MatchString(s.Wanted()) }

// Wanted names what is checked out. It is empty for the default branch.
func (s Source) Wanted() string { return cmp.Or(s.Branch, s.Revision, s.Ref) }

// otherRef returns what must be fetched besides the branches and tags, or "".
func (s Source) otherRef() string {
	if s.Branch+s.Revision != "" {
		return ""
	}
	return cmp.Or(s.Ref, "HEAD")
}

// candidates returns the names that what is wanted may have after a fetch, the best first.
func (s Source) candidates() []string {
	switch {
	case s.Branch != "":
		return []string{branches + s.Branch, ownTags + s.Branch}
	case commitID.MatchString(s.Revision):
		return []string{ownTags + s.Revision, branches + s.Revision, s.Revision}
	case s.Revision != "":
		return []string{ownTags + s.Revision, branches + s.Revision}
	}
	return []string{ownRefs + s.otherRef()}
}

// publicURL is fit to be stored in a checkout, which others may be given.
func (s Source) publicURL() string { return credentials.ReplaceAllString(s.URL, "$1") }

func (s Source) isRepository(url string) bool {
	plain := func(s Source) string { return strings.TrimSuffix(strings.TrimRight(s.publicURL(), "/"), ".git") }
	return plain(s) == plain(Source{URL: url})
}

// withoutCredentials masks them in one of git's errors.
func (s Source) withoutCredentials(err error) error {
	parts := credentials.FindStringSubmatch(s.URL)
	if parts == nil || errors.Is(err, ErrNotInstalled) {
		return err
	}
	// git leaves a password out, but not a token that stands for the user.
	user, _, _ := strings.Cut(parts[2], ":")
	return errors.New(strings.NewReplacer(parts[2]+"@", "", user+"@", "").Replace(err.Error()))
}
