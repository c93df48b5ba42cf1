name: keeper
summary: A local charm that does nothing
description: It has an option of type secret.
