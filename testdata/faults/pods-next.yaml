# Another channel, another local charm with another image, more and fewer pods, and an application fewer.
applications:
  db: {scale: 3}
  web: {channel: 2/stable, scale: 2}
  edge:
  pod: {charm: ./charms/pod-next, resources: {image: "org/pod:2"}}
