package testbed

import (
	"bytes"
	"encoding/json"
	"os"
	"regexp"
	"slices"
)

// FramesVariable names a file to which the tests' own build of the plugin adds its frames.
const FramesVariable = "BUNDLER_FRAMES"

const removed = "(removed)"

var (
	credentialKey = regexp.MustCompile(`credential|password|macaroon|discharge|token|secret|user-code|verification-uri`)
	urlUserInfo   = regexp.MustCompile(`://[^/@\s]*@`)
	// A model's other settings come from its controller and cloud, and could hold anything.
	plainSettings = []string{"type", "default-base", "default-space", "automatically-retry-hooks", "storage-default-block-source", "storage-default-filesystem-source"}
)

// SaveFrame adds a frame to a file as one line of JSON, without its credentials.
func SaveFrame(path, direction string, frame []byte) error {
	line, err := json.Marshal(struct {
		Process   int    `json:"process"`
		Direction string `json:"direction"`
		Frame     any    `json:"frame"`
	}{os.Getpid(), direction, withoutCredentials(frame)})
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.Write(append(line, '\n'))
	return err
}

func withoutCredentials(frame []byte) any {
	var envelope map[string]any
	decoder := json.NewDecoder(bytes.NewReader(frame))
	decoder.UseNumber()
	if decoder.Decode(&envelope) != nil {
		return removed
	}
	// Of the replies that have a config, only ModelGet's has nothing else.
	if response, _ := envelope["response"].(map[string]any); len(response) == 1 {
		settings, _ := response["config"].(map[string]any)
		for key, setting := range settings {
			if setting, ok := setting.(map[string]any); ok && !slices.Contains(plainSettings, key) {
				setting["value"] = removed
			}
		}
	}
	return scrub(envelope)
}

func scrub(value any) any {
	switch v := value.(type) {
	case string:
		return urlUserInfo.ReplaceAllString(v, "://"+removed+"@")
	case []any:
		for i := range v {
			v[i] = scrub(v[i])
		}
	case map[string]any:
		for key := range v {
			if credentialKey.MatchString(key) {
				v[key] = removed
			}
			v[key] = scrub(v[key])
		}
	}
	return value
}
