# The playground commits ./repository in its own data folder, and adds these settings to yours.
repositories:
  leave-app:
    path: ./repository
    github: example/leave-app
    checks: [node --test --test-reporter=tap]
    sandbox: embedded
    channels: ["#leave-app"]
actions:
  deploy-leave-app:
    description: Deploys leave-app to staging.
    repository: leave-app
    command: node scripts/deploy.js
    approvers: [U0TEAMMATE]
