display_information:
  name: Tiller
  description: Turns a thread into a reviewed document or a tested code change, with your approval at each stage.
  background_color: "#0f3d4c"
features:
  bot_user:
    display_name: Tiller
    always_online: true
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  slash_commands:
    - command: /tiller
      description: Start a task, or see yours
      usage_hint: "[request | link to a thread | list | schedules | stats | lessons | help]"
      should_escape: true
  shortcuts:
    - name: Start a Tiller task
      type: message
      callback_id: start_task
      description: Turn this message's thread into a task
oauth_config:
  scopes:
    bot:
      - commands # /tiller and the shortcut
      - app_mentions:read
      - chat:write
      - channels:history # read the thread of a task, and its channel when asked
      - groups:history
      - im:history
      - channels:read # is the bot in the channel, is it shared, who may see its tasks
      - groups:read
      - im:read
      - files:read
      - files:write
      - reactions:write # acknowledge a thank-you
      - users:read # names, and whether someone is a guest
      - usergroups:read # approvers named as a user group
settings:
  socket_mode_enabled: true
  interactivity:
    is_enabled: true
  event_subscriptions:
    bot_events:
      - app_home_opened
      - app_mention
      - message.channels
      - message.groups
      - message.im
  org_deploy_enabled: false
  token_rotation_enabled: false
