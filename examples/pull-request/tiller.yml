# The playground commits ./repository in its own data folder, and adds these settings to yours.
repositories:
  till:
    path: ./repository
    github: example/till
    checks: [node --test --test-reporter=tap]
    sandbox: embedded
    channels: ["#till"]
