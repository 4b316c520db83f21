# The same repository as in the leave-approval example.
repositories:
  leave-app:
    path: ../leave-approval/repository
    github: example/leave-app
    checks: [node --test --test-reporter=tap]
    sandbox: embedded
    channels: ["#leave-app"]
