name: pod
summary: A local charm for Kubernetes that does nothing
description: It has an image to upload, and storage.
containers: {main: {resource: image, mounts: [{storage: data, location: /data}]}}
resources: {image: {type: oci-image}}
storage: {data: {type: filesystem}}
