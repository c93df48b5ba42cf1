name: agent
summary: A local charm that does nothing
description: It gives a deploy something to upload.
