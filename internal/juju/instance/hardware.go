package instance

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/size"
)

// HardwareCharacteristics is what a cloud reports of a machine. What it does not
// report is nil. Sizes are in MiB.
type HardwareCharacteristics struct {
	Arch             *string
	CpuCores         *uint64
	CpuPower         *uint64
	Mem              *uint64
	RootDisk         *uint64
	RootDiskSource   *string
	Tags             *[]string
	AvailabilityZone *string
	VirtType         *string
}

// ParseHardware reads the string that status gives, such as
//
//	arch=amd64 mem=4096M tags=ssd,"rack 7"
//
// Only controllers write it, and a newer one may say more, so a key that we do not
// know is passed over. A bad value of a known key is an error.
func ParseHardware(text string) (HardwareCharacteristics, error) {
	var h HardwareCharacteristics
	for rest := strings.Trim(text, " "); rest != ""; rest = strings.TrimLeft(rest, " ") {
		key, after, found := strings.Cut(rest, "=")
		if !found || key == "" || strings.Contains(key, " ") {
			return HardwareCharacteristics{}, fmt.Errorf("hardware %q is not written as key=value", rest)
		}
		items, after, err := cutItems(after)
		if err == nil {
			err = h.set(key, items)
		}
		if err != nil {
			return HardwareCharacteristics{}, fmt.Errorf("bad %q in hardware: %w", key, err)
		}
		rest = after
	}
	return h, nil
}

// MustParseHardware is ParseHardware for a text that is known to be valid.
func MustParseHardware(text string) HardwareCharacteristics {
	h, err := ParseHardware(text)
	if err != nil {
		panic(err)
	}
	return h
}

// cutItems takes one value off the front of text, and splits it at its commas.
func cutItems(text string) (items []string, rest string, err error) {
	for more := true; more; text, more = strings.CutPrefix(rest, ",") {
		var item string
		if item, rest, err = cutItem(text); err != nil {
			return nil, "", err
		}
		if item != "" {
			items = append(items, item)
		}
	}
	return items, rest, nil
}

// cutItem reads up to a comma or a space, or else one quoted string.
func cutItem(text string) (item, rest string, err error) {
	if !strings.HasPrefix(text, `"`) {
		if end := strings.IndexAny(text, ", "); end >= 0 {
			return text[:end], text[end:], nil
		}
		return text, "", nil
	}
	quoted, err := strconv.QuotedPrefix(text)
	rest = text[len(quoted):]
	if err != nil || rest != "" && rest[0] != ',' && rest[0] != ' ' {
		return "", "", errors.New("its quotes are not around a whole value")
	}
	item, err = strconv.Unquote(quoted)
	return item, rest, err
}

func (h *HardwareCharacteristics) set(key string, items []string) error {
	text := strings.Join(items, ",")
	switch key {
	case "arch":
		return setOnce(&h.Arch, text, anyText)
	case "cores":
		return setOnce(&h.CpuCores, text, size.ParseCount)
	case "cpu-power":
		return setOnce(&h.CpuPower, text, size.ParseCount)
	case "mem":
		return setOnce(&h.Mem, text, size.Parse)
	case "root-disk":
		return setOnce(&h.RootDisk, text, size.Parse)
	case "root-disk-source":
		return setOnce(&h.RootDiskSource, text, anyText)
	case "tags":
		return setOnce(&h.Tags, text, func(string) ([]string, error) { return items, nil })
	case "availability-zone":
		return setOnce(&h.AvailabilityZone, text, anyText)
	case "virt-type":
		return setOnce(&h.VirtType, text, anyText)
	}
	return nil
}

// setOnce leaves a field nil if its text is empty, since that reports nothing.
func setOnce[T any](field **T, text string, parse func(string) (T, error)) error {
	if *field != nil {
		return errors.New("it is given twice")
	}
	if text == "" {
		return nil
	}
	value, err := parse(text)
	*field = &value
	return err
}

func anyText(text string) (string, error) { return text, nil }

// String returns the hardware as status gives it.
func (h HardwareCharacteristics) String() string {
	var words []string
	words = appendWord(words, "arch", h.Arch, quote)
	words = appendWord(words, "cores", h.CpuCores, formatCount)
	words = appendWord(words, "cpu-power", h.CpuPower, formatCount)
	words = appendWord(words, "mem", h.Mem, formatSize)
	words = appendWord(words, "root-disk", h.RootDisk, formatSize)
	words = appendWord(words, "root-disk-source", h.RootDiskSource, quote)
	words = appendWord(words, "tags", h.Tags, quoteEach)
	words = appendWord(words, "availability-zone", h.AvailabilityZone, quote)
	words = appendWord(words, "virt-type", h.VirtType, quote)
	return strings.Join(words, " ")
}

func appendWord[T any](words []string, key string, value *T, format func(T) string) []string {
	if value == nil {
		return words
	}
	return append(words, key+"="+format(*value))
}

func formatCount(count uint64) string { return strconv.FormatUint(count, 10) }

func formatSize(mib uint64) string { return formatCount(mib) + "M" }

func quote(text string) string {
	if strings.ContainsAny(text, `, "`) {
		return strconv.Quote(text)
	}
	return text
}

func quoteEach(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = quote(item)
	}
	return strings.Join(quoted, ",")
}
