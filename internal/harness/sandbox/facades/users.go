package facades

import (
	"slices"
	"strings"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

func isExternal(user string) bool { return strings.Contains(user, "@") }

func (u User) controllerAccess() string {
	if u.Superuser {
		return "superuser"
	}
	return "login"
}

type userInfo struct {
	Username    string    `json:"username"`
	DisplayName string    `json:"display-name"`
	Access      string    `json:"access"`
	CreatedBy   string    `json:"created-by"`
	DateCreated time.Time `json:"date-created"`
	Disabled    bool      `json:"disabled"`
}

// mayAskAbout lets a superuser ask about anyone, and others about themselves.
// Assumed.
func (c *caller) mayAskAbout(user string) bool { return c.user.Superuser || c.user.Name == user }

func (c *caller) findUser(tag string) (User, error) {
	name, err := value.UserKind.ID(tag)
	if err != nil {
		return User{}, err
	}
	if !c.mayAskAbout(name) {
		return User{}, state.ErrPermission
	}
	user, ok := c.controller.User(name)
	if !ok {
		return User{}, state.UserNotFound.Errorf("user %q not found", name)
	}
	return user, nil
}

// userInfo lists the local users whom the caller may ask about, if it is given no tags.
func (c *caller) userInfo(args entities) (results[result[userInfo]], error) {
	if len(args.Entities) == 0 {
		visible := slices.DeleteFunc(c.controller.Users(), func(u User) bool { return isExternal(u.Name) || !c.mayAskAbout(u.Name) })
		args.Entities = each(visible, func(u User) entity { return entity{value.UserKind.Tag(u.Name)} })
	}
	return results[result[userInfo]]{each(args.Entities, func(e entity) result[userInfo] {
		u, err := c.findUser(e.Tag)
		return resultOf(&userInfo{Username: u.Name, Access: u.controllerAccess(), CreatedBy: "admin", DateCreated: u.Created.UTC()}, err)
	})}, nil
}

type userModelList struct {
	UserModels []userModel `json:"user-models"`
}

type userModel struct {
	Model          modelSummary `json:"model"`
	LastConnection null         `json:"last-connection"`
}

type modelSummary struct {
	Name string `json:"name"`
	UUID string `json:"uuid"`
	Type string `json:"type"`
	// A release has one of these two.
	OwnerTag  string `json:"owner-tag,omitempty"`
	Qualifier string `json:"qualifier,omitempty"`
}

// summarise takes the owner's name as the qualifier. Read in Juju's source.
func (r Release) summarise(model state.Identity) modelSummary {
	summary := modelSummary{Name: model.Name, UUID: model.UUID, Type: model.Type()}
	if r.qualifiers {
		summary.Qualifier = model.Owner
	} else {
		summary.OwnerTag = value.UserKind.Tag(model.Owner)
	}
	return summary
}

func (c *caller) listModels(args entity) (list userModelList, err error) {
	user, err := c.findUser(args.Tag)
	if err != nil {
		return list, err
	}
	for _, m := range c.controller.Models() {
		if _, migrated := c.controller.Migration(m.UUID); !migrated && c.mayRead(user, m) {
			list.UserModels = append(list.UserModels, userModel{Model: c.release.summarise(m.Identity)})
		}
	}
	return list, nil
}

func (api *API) mayRead(user User, m *state.Model) bool {
	return (&caller{API: api, user: user, model: m}).admit(reads) == nil
}
