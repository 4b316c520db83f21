# The playground adds these settings to yours.
connections:
  helpdesk:
    command: node
    args: [server.mjs]
    cwd: .
    description: The help desk's tickets.
    readOnly: [get_ticket]
    channels: ["#help-desk"]
