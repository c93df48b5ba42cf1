package main

import "testing"

func TestWhatComesLaterObeysTheModel(t *testing.T) {
	for _, release := range []string{"3.1", "3.3", "3.5", "3.6.0", "3.6", "4.0"} {
		t.Run(release, func(t *testing.T) {
			sh := newShellOf(t, release, map[string]string{"bundle.yaml": diskBundle})
			sh.run("sandbox publish .", "sandbox add-space oam", "juju model-config default-space=oam", "juju set-model-constraints cores=2")
			sh.run("juju set-model-constraints mem=3G", "juju create-storage-pool ssd tmpfs speed=9")
			sh.run("juju add-machine", "sandbox settle", "juju deploy osd --storage data=ssd,1G")
			sh.expectNow("juju model-constraints", "mem=3072M", "cores")
			sh.expect("juju show-machine 0", "constraints: mem=3072M", "space: oam")
			sh.expectNow("juju show-application osd", `"": oam`, "alpha")
			sh.expect("juju storage", "data/0 filesystem ssd")
			sh.expect("juju storage-pools --format json", `"ssd":{"provider":"tmpfs","attrs":{"speed":"9"}}`, `"loop":{"provider":"loop"}`)
			if release == "3.1" {
				sh.expectFailure("juju model-config ssh-allow", "not found")
			}
		})
	}
}

func TestTheStandInShowsAndResetsSettings(t *testing.T) {
	sh := newShell(t, nil)
	sh.run("juju model-config test-mode=true extra-info=5 resource-tags=a=b")
	sh.expect("juju model-config --format json", `"test-mode":{"Value":true,"Source":"model"}`, `"resource-tags":{"Value":{"a":"b"}`)
	sh.expectNow("juju model-config --format yaml", `extra-info: value: "5" source: model`, "uuid")
	sh.expect("juju model-config", "Attribute From Value", `apt-mirror default ""`)
	sh.run("juju model-config --reset test-mode,extra-info")
	sh.expect("juju model-config test-mode --format yaml", "test-mode: value: false source: default")
	sh.expectFailure("juju model-config extra-info", "not found")
}

func TestTheStandInChangesPools(t *testing.T) {
	sh := newShell(t, nil)
	sh.run("juju create-storage-pool fast loop a=1 b=2", "juju update-storage-pool fast b=3")
	sh.expect("juju storage-pools", "fast loop b=3")
	sh.expect("juju storage-pools --format yaml", `fast: provider: loop attrs: b: "3"`)
	sh.run("juju update-storage-pool fast", "juju remove-storage-pool fast")
	sh.expectFailure("juju remove-storage-pool fast", "not found")
}

func TestFaultsStrikeSettingsAndPools(t *testing.T) {
	sh := newShell(t, nil)
	for call, line := range map[string]string{
		"ModelConfig.ModelSet":            "juju model-config extra-info=x",
		"ModelConfig.SetModelConstraints": "juju set-model-constraints mem=1G",
		"Storage.CreatePool":              "juju create-storage-pool fast loop",
		"Storage.UpdatePool":              "juju update-storage-pool persistent speed=1",
	} {
		sh.run("sandbox link --ignore "+call, line)
		sh.expect("sandbox calls --writes", call)
	}
	sh.expectFailure("juju model-config extra-info", "not found")
	sh.expectNow("juju model-constraints", "", "mem")
	sh.expectNow("juju storage-pools", "persistent", "fast")
	sh.expectNow("juju storage-pools", "persistent", "speed")

	sh.run("sandbox link --drop ModelConfig.ModelSet --field test-mode", "juju model-config test-mode=true development=true")
	sh.expect("juju model-config", "test-mode default false", "development model true")
	sh.run("sandbox link --drop ModelConfig.SetModelConstraints --field mem", "juju set-model-constraints mem=1G cores=2")
	sh.expectNow("juju model-constraints", "cores=2", "mem")
	sh.run("sandbox link --drop Storage.CreatePool --field a", "juju create-storage-pool fast loop a=1 b=2")
	sh.expect("juju storage-pools", "fast loop b=2")
	sh.run("sandbox link --drop Storage.UpdatePool --field a", "juju update-storage-pool fast a=1 b=3")
	sh.expect("juju storage-pools", "fast loop b=3")
}
