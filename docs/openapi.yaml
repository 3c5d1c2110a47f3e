openapi: 3.1.0
info:
  title: Flagfall
  version: "1"
  description: >-
    The HTTP API of a clock and of a hall; each operation's tags say which have it. Later versions may add fields,
    so let unknown ones pass. A reply has all of its schema's fields, unless the schema lists fewer as required.
  license: { name: MIT OR Apache-2.0, identifier: MIT OR Apache-2.0 }
servers:
  - { url: "http://127.0.0.1:8064", description: A clock }
  - { url: "http://127.0.0.1:8065", description: A hall }
paths:
  /api/v1/clock:
    get:
      tags: [clock]
      summary: Who the clock is
      security: [{}, { token: [] }]
      responses:
        "200":
          description: Its id and name
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Identity" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/state:
    get:
      tags: [clock]
      summary: The state
      responses:
        "200":
          description: The state at this instant
          content:
            application/json:
              schema: { $ref: "#/components/schemas/State" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/ws:
    get:
      tags: [clock]
      summary: The state, on every change
      responses:
        "101":
          description: A WebSocket whose messages are each a State
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/history:
    get:
      tags: [clock]
      summary: The game's presses
      responses:
        "200":
          description: Oldest first
          content:
            application/json:
              schema: { $ref: "#/components/schemas/History" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/control:
    get:
      tags: [clock]
      summary: Explain a time control
      parameters:
        - { name: spec, in: query, required: true, schema: { type: string }, description: The control }
      responses:
        "200":
          description: How it was read
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Explanation" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/command:
    post:
      tags: [clock]
      summary: Give a command
      security: [{ token: [] }]
      parameters:
        - { name: game, in: query, schema: { type: integer }, description: Refuse it unless this game is on the clock }
      requestBody:
        required: true
        content:
          text/plain:
            schema: { type: string }
            example: add white 2m
      responses:
        "200":
          description: The state after it
          content:
            application/json:
              schema: { $ref: "#/components/schemas/State" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/games:
    get:
      tags: [clock]
      summary: The stored games
      parameters:
        - { name: before, in: query, schema: { type: integer }, description: Only lower numbers }
        - { name: limit, in: query, schema: { type: integer, default: 100, maximum: 1000 }, description: How many }
      responses:
        "200":
          description: Newest first
          content:
            application/json:
              schema: { type: object, properties: { games: { type: array, items: { $ref: "#/components/schemas/Listed" } } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/games/{game}:
    get:
      tags: [clock]
      summary: A game's record
      parameters:
        - { name: game, in: path, required: true, schema: { type: string }, description: Its number or `current` }
        - { name: format, in: query, schema: { enum: [json, table, csv, script], default: json }, description: What to make of it }
      responses:
        "200":
          description: In the format asked for
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Export" }
            text/csv: { schema: { type: string } }
            text/plain: { schema: { type: string } }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/load:
    post:
      tags: [clock]
      summary: Take over another clock's game
      security: [{ token: [] }]
      requestBody:
        required: true
        content:
          text/plain:
            schema: { type: string }
            example: 0 control 3+2
      responses:
        "200":
          description: The state with that game
          content:
            application/json:
              schema: { $ref: "#/components/schemas/State" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/boards:
    get:
      tags: [clock, hall]
      summary: The boards as flat rows
      parameters:
        - { name: board, in: query, schema: { type: integer }, description: Only this board }
      responses:
        "200":
          description: In the order of their numbers
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Row" } }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/boards/ws:
    get:
      tags: [clock, hall]
      summary: The boards, on every change
      parameters:
        - { name: board, in: query, schema: { type: integer }, description: Only this board }
      responses:
        "101":
          description: A WebSocket whose messages are each a Boards, at least every 2 s
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/boards/{board}/players:
    parameters: [{ $ref: "#/components/parameters/Board" }]
    put:
      tags: [clock, hall]
      summary: Name the players
      security: [{ token: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Players" }
      responses:
        "200":
          description: The names as kept
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Players" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1.0:
    get:
      tags: [clock, hall]
      summary: The LiveChess API
      responses:
        "101":
          description: A WebSocket that takes the calls eboards, subscribe and unsubscribe, and sends LiveChessMessage
        default: { $ref: "#/components/responses/Failure" }
  /api/v1.0/eboards:
    get:
      tags: [clock, hall]
      summary: LiveChess's list of boards
      responses:
        "200":
          description: In the order of their numbers
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Eboard" } }
        default: { $ref: "#/components/responses/Failure" }
  /games.pgn:
    get:
      tags: [hall]
      summary: The round's PGN with clock times
      responses:
        "200":
          description: In the encoding of the organiser's file
          content:
            application/x-chess-pgn: { schema: { type: string } }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/hall:
    get:
      tags: [hall]
      summary: The hall's settings, clocks and troubles
      security: [{}, { token: [] }]
      responses:
        "200":
          description: Only the required fields without the token
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Hall" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/hall/ws:
    get:
      tags: [hall]
      summary: The boards with no delay
      responses:
        "101":
          description: A WebSocket. Send the token as the first message, and it sends Boards
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/hall/addresses:
    post:
      tags: [hall]
      summary: Follow the clock at an address
      security: [{ token: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Address" }
      responses:
        "200": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Failure" }
    delete:
      tags: [hall]
      summary: Stop following it
      security: [{ token: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Address" }
      responses:
        "200": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/boards/{board}:
    parameters: [{ $ref: "#/components/parameters/Board" }]
    delete:
      tags: [hall]
      summary: Remove a board, and forget its clock
      security: [{ token: [] }]
      responses:
        "200": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/boards/{board}/clock:
    parameters: [{ $ref: "#/components/parameters/Board" }]
    put:
      tags: [hall]
      summary: Enrol a clock that is being heard
      security: [{ token: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Enrolment" }
      responses:
        "200": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/boards/{board}/token:
    parameters: [{ $ref: "#/components/parameters/Board" }]
    put:
      tags: [hall]
      summary: Give the hall that clock's token, which it checks
      security: [{ token: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [token], properties: { token: { type: string } } }
      responses:
        "200": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/boards/{board}/pairing:
    parameters: [{ $ref: "#/components/parameters/Board" }]
    post:
      tags: [hall]
      summary: Pair with that clock over Bluetooth
      description: Send `{}`, which is done when the clock shows six digits, and then those as `passkey`.
      security: [{ token: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [], properties: { passkey: { type: string } } }
      responses:
        "200":
          description: Whether it is paired now, or needs the passkey
          content:
            application/json:
              schema: { type: object, properties: { paired: { type: boolean } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/boards/{board}/command:
    parameters: [{ $ref: "#/components/parameters/Board" }]
    post:
      tags: [hall]
      summary: Give that clock a command
      security: [{ token: [] }]
      requestBody:
        required: true
        content:
          text/plain:
            schema: { type: string }
            example: pause
      responses:
        "200": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/events:
    get:
      tags: [hall]
      summary: Every event that the hall has had
      security: [{ token: [] }]
      responses:
        "200":
          description: Newest first
          content:
            application/json:
              schema: { type: object, properties: { events: { type: array, items: { type: object, properties: { id: { type: integer }, name: { type: string } } } } } }
        default: { $ref: "#/components/responses/Failure" }
    post:
      tags: [hall]
      summary: Create an event from a list of players or a TRF
      security: [{ token: [] }]
      parameters:
        - { name: settings, in: query, explode: true, schema: { $ref: "#/components/schemas/Settings" }, description: A TRF's own stand }
      requestBody:
        required: true
        content:
          text/plain:
            schema: { type: string }
            example: "Name,Rating"
      responses:
        "200": { $ref: "#/components/responses/Logged" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/events/{id}/open:
    post:
      tags: [hall]
      summary: Make an earlier event the present one
      security: [{ token: [] }]
      parameters:
        - { name: id, in: path, required: true, schema: { type: integer } }
      responses:
        "200": { $ref: "#/components/responses/Logged" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/event:
    get:
      tags: [hall]
      summary: The present event
      description: It needs the token if there is a broadcast delay.
      security: [{}, { token: [] }]
      responses:
        "200":
          description: With its standings
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Event" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/event/version:
    get:
      tags: [hall]
      summary: Whether the event has changed
      description: It needs the token if there is a broadcast delay.
      security: [{}, { token: [] }]
      responses:
        "200":
          description: Its version or null, and the hall's Unix time
          content:
            application/json:
              schema: { type: object, properties: { version: { type: [integer, "null"] }, now_ms: { type: integer } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/event/changes:
    get:
      tags: [hall]
      summary: The event's log
      security: [{ token: [] }]
      responses:
        "200":
          description: Oldest first
          content:
            application/json:
              schema: { type: object, properties: { changes: { type: array, items: { $ref: "#/components/schemas/LogLine" } } } }
        default: { $ref: "#/components/responses/Failure" }
    post:
      tags: [hall]
      summary: Change the event
      security: [{ token: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Change" }
      responses:
        "200": { $ref: "#/components/responses/Logged" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/event/players/{number}:
    get:
      tags: [hall]
      summary: A player's particulars
      security: [{ token: [] }]
      parameters:
        - { name: number, in: path, required: true, schema: { type: integer } }
      responses:
        "200":
          description: As in the TRF
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Person" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/event/pairings:
    post:
      tags: [hall]
      summary: Pair the next round, by the event's system or from a TRF in the body
      security: [{ token: [] }]
      requestBody:
        required: false
        content:
          text/plain:
            schema: { type: string }
            example: ""
      responses:
        "200": { $ref: "#/components/responses/Logged" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/event/clocks:
    post:
      tags: [hall]
      summary: Set, start or pause the round's clocks
      security: [{ token: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, properties: { do: { enum: [set, start, pause] } } }
      responses:
        "200":
          description: Which did not do as they were told
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Told" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/event/trf:
    get:
      tags: [hall]
      summary: The report
      security: [{ token: [] }]
      parameters:
        - { name: for_pairing, in: query, schema: { type: boolean }, description: With who sits out the next round }
      responses:
        "200":
          description: A TRF
          content:
            text/plain: { schema: { type: string } }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/event/swiss-manager:
    get:
      tags: [hall]
      summary: Swiss-Manager's results file
      security: [{ token: [] }]
      parameters:
        - { name: round, in: query, schema: { type: integer }, description: Only this round }
      responses:
        "200":
          description: Separated by semicolons
          content:
            text/plain: { schema: { type: string } }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/event/cards:
    get:
      tags: [hall]
      summary: A QR code for each board
      security: [{ token: [] }]
      parameters:
        - { name: base, in: query, required: true, schema: { type: string }, description: The hall's URL as phones reach it }
      responses:
        "200":
          description: Each row of a code is a string of 1 for dark and 0 for light
          content:
            application/json:
              schema: { type: object, properties: { cards: { type: array, items: { $ref: "#/components/schemas/Card" } } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/play/board:
    get:
      tags: [hall]
      summary: Who sits at a card's board
      parameters:
        - { name: code, in: query, required: true, schema: { type: string }, description: The end of the card's URL }
      responses:
        "200":
          description: In the present round
          content:
            application/json:
              schema: { type: object, properties: { board: { type: integer }, white: { type: string }, black: { type: string } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/play/sign-in:
    post:
      tags: [hall]
      summary: Sign a phone in as one of them
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, properties: { code: { type: string }, color: { enum: [white, black] } } }
      responses:
        "200":
          description: That player's key
          content:
            application/json:
              schema: { type: object, properties: { key: { type: string } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/play:
    get:
      tags: [hall]
      summary: A player's own game
      security: [{ key: [] }]
      responses:
        "200":
          description: In the present round
          content:
            application/json:
              schema: { $ref: "#/components/schemas/OwnRound" }
        default: { $ref: "#/components/responses/Failure" }
    post:
      tags: [hall]
      summary: Act on it
      security: [{ key: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, properties: { do: { enum: [claim, object, check-in] } } }
      responses:
        "200": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/arenas:
    get:
      tags: [hall]
      summary: Every Arena that the hall has had
      security: [{ token: [] }]
      responses:
        "200":
          description: Newest first
          content:
            application/json:
              schema: { type: object, properties: { events: { type: array, items: { type: object, properties: { id: { type: integer }, name: { type: string } } } } } }
        default: { $ref: "#/components/responses/Failure" }
    post:
      tags: [hall]
      summary: Create an Arena
      security: [{ token: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/ArenaSettings" }
      responses:
        "200": { $ref: "#/components/responses/Logged" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/arenas/{id}/open:
    post:
      tags: [hall]
      summary: Make an earlier Arena the present one
      security: [{ token: [] }]
      parameters:
        - { name: id, in: path, required: true, schema: { type: integer } }
      responses:
        "200": { $ref: "#/components/responses/Logged" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/arena:
    get:
      tags: [hall]
      summary: The present Arena
      description: It needs the token if there is a broadcast delay.
      security: [{}, { token: [] }]
      responses:
        "200":
          description: With its standings
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Arena" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/arena/version:
    get:
      tags: [hall]
      summary: Whether the Arena has changed
      description: It needs the token if there is a broadcast delay.
      security: [{}, { token: [] }]
      responses:
        "200":
          description: Its version or null, and the hall's Unix time
          content:
            application/json:
              schema: { type: object, properties: { version: { type: [integer, "null"] }, now_ms: { type: integer } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/arena/changes:
    get:
      tags: [hall]
      summary: The Arena's log
      security: [{ token: [] }]
      responses:
        "200":
          description: Oldest first
          content:
            application/json:
              schema: { type: object, properties: { changes: { type: array, items: { $ref: "#/components/schemas/LogLine" } } } }
        default: { $ref: "#/components/responses/Failure" }
    post:
      tags: [hall]
      summary: Change the Arena
      security: [{ token: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/ArenaChange" }
      responses:
        "200": { $ref: "#/components/responses/Logged" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/arena/players:
    post:
      tags: [hall]
      summary: Add a list of players
      security: [{ token: [] }]
      requestBody:
        required: true
        content:
          text/plain: { schema: { type: string } }
      responses:
        "200": { $ref: "#/components/responses/Logged" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/arena/troubles:
    get:
      tags: [hall]
      summary: The boards whose clocks cannot be used or set
      security: [{ token: [] }]
      responses:
        "200":
          description: By board
          content:
            application/json:
              schema: { type: object, properties: { problems: { type: array, items: { $ref: "#/components/schemas/Problem" } } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/arena/games:
    get:
      tags: [hall]
      summary: The games that count
      security: [{ token: [] }]
      responses:
        "200":
          description: CSV for `flagfall arena standings`
          content:
            text/plain: { schema: { type: string } }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/arena/standings:
    get:
      tags: [hall]
      summary: The standings as a file
      security: [{ token: [] }]
      responses:
        "200":
          description: CSV for `flagfall series`
          content:
            text/plain: { schema: { type: string } }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/arena/card:
    get:
      tags: [hall]
      summary: The QR code for joining
      security: [{ token: [] }]
      parameters:
        - { name: base, in: query, required: true, schema: { type: string }, description: The hall's URL as phones reach it }
      responses:
        "200":
          description: As a board's card
          content:
            application/json:
              schema: { type: object, properties: { url: { type: string }, rows: { type: array, items: { type: string } } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/arena/join:
    post:
      tags: [hall]
      summary: Join, or sign in as a listed player who has no phone
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [code, name], properties: { code: { type: string }, name: { type: string }, rating: { type: integer } } }
      responses:
        "200":
          description: That player's key
          content:
            application/json:
              schema: { type: object, properties: { key: { type: string } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/arena/me:
    get:
      tags: [hall]
      summary: A player's own place
      security: [{ key: [] }]
      responses:
        "200":
          description: With their latest game
          content:
            application/json:
              schema: { $ref: "#/components/schemas/OwnPlace" }
        default: { $ref: "#/components/responses/Failure" }
    post:
      tags: [hall]
      summary: Pause, or be back
      security: [{ key: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, properties: { do: { enum: [pause, back] } } }
      responses:
        "200": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Failure" }
  /api/v1/series:
    get:
      tags: [hall]
      summary: A series of the hall's Arenas
      parameters:
        - { name: name, in: query, schema: { type: string }, description: By default the present Arena's }
        - { name: format, in: query, schema: { enum: [json, csv, html] } }
      responses:
        "200":
          description: Of those that have ended
          content:
            application/json:
              schema: { type: object, properties: { name: { type: string }, standings: { type: array, items: { $ref: "#/components/schemas/SeriesRow" } } } }
            text/plain: { schema: { type: string } }
            text/html: { schema: { type: string } }
        default: { $ref: "#/components/responses/Failure" }
components:
  securitySchemes:
    key: { type: http, scheme: bearer, description: What a player's phone gets on signing in }
    token: { type: http, scheme: bearer, description: The file `token` in that program's state directory }
  parameters:
    Board: { name: board, in: path, required: true, schema: { type: integer, minimum: 1, maximum: 9999 } }
  responses:
    Done:
      description: It has been done
      content:
        application/json:
          schema: { type: object, properties: {} }
    Logged:
      description: What the log says of it
      content:
        application/json:
          schema: { type: object, properties: { logged: { type: string } } }
    Failure:
      description: Why it has not. http.md lists the statuses
      content:
        application/json:
          schema: { type: object, properties: { error: { type: string } } }
  schemas:
    Identity:
      type: object
      properties:
        id: { type: string }
        instance: { type: integer }
        name: { type: string }
        bluetooth: { type: [string, "null"] }
        authorized: { type: boolean }
    State:
      type: object
      description: http.md explains each field.
      properties:
        seq: { type: integer }
        game: { type: integer }
        played_ms: { type: integer }
        phase: { enum: [setup, ready, running, paused, frozen, over] }
        turn: { enum: [white, black] }
        white_side: { enum: [left, right] }
        control: { type: string }
        pace: { enum: [blitz, rapid, standard] }
        counting: { enum: [down, hourglass, upcount] }
        first_flag: { type: [string, "null"] }
        result: { type: [string, "null"] }
        proposed_result: { type: [string, "null"] }
        proposed_for: { type: [string, "null"] }
        away_cause: { type: [string, "null"] }
        option: { type: [integer, "null"] }
        starts_in_ms: { type: [integer, "null"] }
        away_ms: { type: [integer, "null"] }
        default_time_ms: { type: [integer, "null"] }
        first_move_ms: { type: [integer, "null"] }
        battery_percent: { type: [integer, "null"] }
        sound: { type: boolean }
        radios: { type: boolean }
        white: { $ref: "#/components/schemas/Player" }
        black: { $ref: "#/components/schemas/Player" }
        display: { type: object, properties: { left: { type: string }, right: { type: string } } }
        faults: { type: array, items: { type: string } }
    Player:
      type: object
      properties:
        remaining_ms: { type: integer }
        delay_ms: { type: integer }
        over_ms: { type: integer }
        moves: { type: integer }
        period: { type: integer }
        illegal_moves: { type: integer }
        overtime: { type: boolean }
        berserk: { type: boolean }
        present: { type: boolean }
        flag: { type: boolean }
        flag_at_ms: { type: [integer, "null"] }
    Press:
      type: object
      properties:
        color: { enum: [white, black] }
        used_ms: { type: integer }
        remaining_ms: { type: integer }
        over_ms: { type: integer }
    History:
      type: object
      properties:
        game: { type: integer }
        presses: { type: array, items: { $ref: "#/components/schemas/Press" } }
    Explanation:
      type: object
      properties:
        control: { type: string }
        pace: { type: string }
        explanation: { type: array, items: { type: string } }
    Listed:
      type: object
      properties:
        number: { type: integer }
        started_ms: { type: integer }
        moves: { type: integer }
        white_ms: { type: integer }
        black_ms: { type: integer }
        control: { type: string }
        phase: { type: string }
        result: { type: [string, "null"] }
    Entry:
      type: object
      properties:
        at_ms: { type: integer }
        move: { type: integer }
        white_ms: { type: integer }
        black_ms: { type: integer }
        time: { type: string }
        kind: { type: string }
        text: { type: string }
        sender: { type: string }
    Export:
      type: object
      description: record.md explains each field.
      properties:
        version: { type: integer }
        number: { type: [integer, "null"] }
        started_ms: { type: integer }
        moves: { type: integer }
        white_ms: { type: integer }
        black_ms: { type: integer }
        control: { type: string }
        phase: { type: string }
        result: { type: [string, "null"] }
        state: { $ref: "#/components/schemas/State" }
        presses: { type: array, items: { $ref: "#/components/schemas/Press" } }
        entries: { type: array, items: { $ref: "#/components/schemas/Entry" } }
    Row:
      type: object
      description: broadcast.md explains each field.
      properties:
        board: { type: integer }
        move: { type: integer }
        white_ms: { type: integer }
        black_ms: { type: integer }
        delay_ms: { type: integer }
        white: { type: string }
        black: { type: string }
        white_time: { type: string }
        black_time: { type: string }
        status: { type: string }
        result: { type: string }
        running: { type: string }
        control: { type: string }
        clock: { type: string }
        phase: { type: string }
        turn: { type: string }
        white_side: { type: string }
        counting: { type: string }
        proposed_result: { type: string }
        battery: { type: string }
        faults: { type: string }
        pgn_trouble: { type: string }
        white_flag: { type: boolean }
        black_flag: { type: boolean }
        stale: { type: boolean }
        low_battery: { type: boolean }
    Boards:
      type: object
      description: Rows that have changed. When `numbers` is given, those are all the boards that there are.
      required: [boards]
      properties:
        numbers: { type: array, items: { type: integer } }
        boards: { type: array, items: { $ref: "#/components/schemas/Row" } }
    Players:
      type: object
      required: []
      properties:
        white: { type: string, maxLength: 100 }
        black: { type: string, maxLength: 100 }
    Eboard:
      type: object
      properties:
        serialnr: { type: string }
        source: { type: string }
        state: { enum: [ACTIVE, NOTRESPONDING] }
        battery: { type: [string, "null"] }
        comment: { type: [string, "null"] }
        board: { type: [string, "null"] }
        flipped: { type: boolean }
        clock: { oneOf: [{ type: "null" }, { $ref: "#/components/schemas/EboardClock" }] }
    EboardClock:
      type: object
      properties:
        white: { type: integer }
        black: { type: integer }
        time: { type: integer }
        run: { type: [boolean, "null"] }
    LiveChessMessage:
      type: object
      properties:
        response: { enum: [call, feed, error] }
        id: {}
        time: { type: integer }
        param: {}
    Way:
      type: object
      properties:
        id: { type: string }
        name: { type: string }
        by: { enum: [bluetooth, network, simulated] }
        relay: { type: [string, "null"] }
        signal: { type: [integer, "null"] }
    Seat:
      type: object
      properties:
        board: { type: integer }
        white: { type: string }
        black: { type: string }
        takes_commands: { type: boolean }
        ways: { type: array, items: { $ref: "#/components/schemas/Way" } }
    Hall:
      type: object
      required: [unlocked, pgn, delay_ms]
      properties:
        unlocked: { type: boolean }
        pgn: { type: boolean }
        delay_ms: { type: integer }
        troubles: { type: object, additionalProperties: { type: string } }
        boards: { type: array, items: { $ref: "#/components/schemas/Seat" } }
        spares: { type: array, items: { $ref: "#/components/schemas/Way" } }
        addresses: { type: array, items: { type: string } }
    Address:
      type: object
      required: [address]
      properties:
        address: { type: string }
    Enrolment:
      type: object
      required: [id]
      properties:
        id: { type: string }
        replace: { type: boolean, description: Whether it may take the place of another clock }
    LogLine:
      type: object
      properties:
        wall_ms: { type: integer }
        who: { type: string }
        what: { type: string }
    Settings:
      type: object
      required: []
      properties:
        name: { type: string }
        city: { type: string }
        federation: { type: string }
        arbiter: { type: string }
        control: { type: string }
        start: { type: [string, "null"], format: date }
        end: { type: [string, "null"], format: date }
        system: { enum: [swiss, round-robin] }
        rounds: { type: integer }
        default_minutes: { type: integer }
        check_in: { type: boolean }
        keep_absentees: { type: boolean }
        cut1_first: { type: boolean }
    Person:
      type: object
      required: [name]
      properties:
        name: { type: string }
        sex: { type: string }
        title: { type: string }
        federation: { type: string }
        fide_id: { type: string }
        birth: { type: string }
        rating: { type: integer }
    Change:
      type: object
      description: Each kind takes the fields that it needs to say what and to whom. A null bye or result takes one back.
      required: [do]
      properties:
        do: { enum: [settings, add-player, edit-player, remove-player, withdraw, reinstate, bye, result, unpair, release-phone] }
        settings: { $ref: "#/components/schemas/Settings" }
        person: { $ref: "#/components/schemas/Person" }
        player: { type: integer }
        round: { type: integer }
        board: { type: integer }
        players: { type: array, items: { type: integer }, description: "For a result: White's and Black's numbers, as a check" }
        bye: { enum: [zero, half, full, null] }
        result: { enum: [1-0, 0-1, 1/2, +/-, -/+, -/-, null] }
    Event:
      type: object
      properties:
        id: { type: integer }
        version: { type: integer }
        rounds_planned: { type: integer }
        rounds_counted: { type: integer }
        settings: { $ref: "#/components/schemas/Settings" }
        players: { type: array, items: { $ref: "#/components/schemas/Entrant" } }
        rounds: { type: array, items: { $ref: "#/components/schemas/Round" } }
        standings: { type: array, items: { $ref: "#/components/schemas/Standing" } }
    Entrant:
      type: object
      properties:
        number: { type: integer }
        rating: { type: integer }
        name: { type: string }
        title: { type: string }
        federation: { type: string }
        out: { type: boolean }
        has_phone: { type: boolean }
        requested_byes: { type: object, additionalProperties: { enum: [zero, half, full, pairing] } }
    Round:
      type: object
      properties:
        started_ms: { type: [integer, "null"] }
        paused: { type: boolean }
        byes: { type: object, additionalProperties: { enum: [zero, half, full, pairing] } }
        games: { type: array, items: { $ref: "#/components/schemas/Pairing" } }
    Pairing:
      type: object
      properties:
        board: { type: integer }
        white: { type: integer }
        black: { type: integer }
        result: { type: [string, "null"] }
        decided_by: { type: [string, "null"] }
        claimed_by: { type: [integer, "null"] }
        disputed: { type: boolean }
        on_clock: { type: boolean }
    Standing:
      type: object
      properties:
        rank: { type: integer }
        number: { type: integer }
        rating: { type: integer }
        name: { type: string }
        title: { type: string }
        federation: { type: string }
        colors: { type: string }
        points: { type: number }
        buchholz: { type: number }
        buchholz_cut1: { type: number }
        sonneborn_berger: { type: number }
        rounds: { type: array, items: { type: string } }
    Told:
      type: object
      properties:
        done: { type: integer }
        without_clock: { type: integer }
        problems: { type: array, items: { $ref: "#/components/schemas/Problem" } }
        starts_ms: { type: [integer, "null"] }
    Card:
      type: object
      properties:
        board: { type: integer }
        url: { type: string }
        rows: { type: array, items: { type: string } }
    OwnRound:
      type: object
      properties:
        event: { type: string }
        name: { type: string }
        round: { type: integer }
        game: { oneOf: [{ type: "null" }, { $ref: "#/components/schemas/OwnGame" }] }
    OwnGame:
      type: object
      properties:
        board: { type: integer }
        color: { type: string }
        opponent: { type: string }
        result: { type: [string, "null"] }
        claim: { enum: [yours, against-you, disputed, null] }
        claim_stands_in_ms: { type: [integer, "null"] }
        may_claim_in_ms: { type: [integer, "null"] }
        may_check_in: { type: boolean }
    Problem:
      type: object
      properties:
        board: { type: integer }
        problem: { type: string }
    ArenaSettings:
      type: object
      description: What is left out takes its default.
      required: []
      properties:
        name: { type: string }
        control: { type: string }
        minutes: { type: integer }
        boards: { type: integer }
        first_move_seconds: { type: integer }
        gather_seconds: { type: integer }
        back_by_itself: { type: boolean }
        scoring: { $ref: "#/components/schemas/Scoring" }
        series: { type: string }
        series_rules: { $ref: "#/components/schemas/SeriesRules" }
    Scoring:
      type: object
      required: []
      properties:
        fire: { enum: [until-draw, until-loss, "off"] }
        no_draw_streaks: { type: boolean }
        no_berserk: { type: boolean }
    SeriesRules:
      type: object
      required: []
      properties:
        points: { type: array, items: { type: integer } }
        best: { type: integer }
    ArenaChange:
      type: object
      description: Each kind takes the fields that it needs. What a result leaves out comes from the clock, or stays as it was.
      required: [do]
      properties:
        do: { enum: [settings, start, end, add-player, edit-player, remove-player, pause, back, release-phone, result, cancel, reopen, board] }
        settings: { $ref: "#/components/schemas/ArenaSettings" }
        in_seconds: { type: integer }
        player: { type: integer }
        name: { type: string }
        rating: { type: integer }
        game: { type: integer }
        result: { enum: [1-0, 0-1, 1/2, +/-, -/+, -/-] }
        plies: { type: [integer, "null"] }
        white_berserk: { type: boolean }
        black_berserk: { type: boolean }
        late: { type: boolean }
        board: { type: integer }
        open: { type: boolean }
    Arena:
      type: object
      properties:
        id: { type: integer }
        version: { type: integer }
        settings: { $ref: "#/components/schemas/ArenaSettings" }
        times: { $ref: "#/components/schemas/ArenaTimes" }
        closed_boards: { type: array, items: { type: integer } }
        players: { type: array, items: { $ref: "#/components/schemas/ArenaPlayer" } }
        games: { type: array, items: { $ref: "#/components/schemas/ArenaGame" } }
        standings: { type: array, items: { $ref: "#/components/schemas/ArenaStanding" } }
    ArenaTimes:
      type: object
      description: In Unix time, like every other time of an Arena.
      properties:
        starts_ms: { type: [integer, "null"] }
        closes_ms: { type: [integer, "null"] }
        ends_ms: { type: [integer, "null"] }
    ArenaPlayer:
      type: object
      properties:
        number: { type: integer }
        name: { type: string }
        rating: { type: integer }
        status: { enum: [waiting, playing, resting, paused] }
        since_ms: { type: integer }
        pausing: { type: boolean }
        has_phone: { type: boolean }
    ArenaGame:
      type: object
      description: One that has ended with no result is cancelled. A forfeit is a missed first move.
      properties:
        number: { type: integer }
        board: { type: integer }
        white: { type: integer }
        black: { type: integer }
        paired_ms: { type: integer }
        on_clock: { type: boolean }
        move_by_ms: { type: [integer, "null"] }
        ended_ms: { type: [integer, "null"] }
        result: { type: [string, "null"] }
        plies: { type: integer }
        white_berserk: { type: boolean }
        black_berserk: { type: boolean }
        late: { type: boolean }
    ArenaStanding:
      type: object
      properties:
        rank: { type: integer }
        name: { type: string }
        rating: { type: integer }
        score: { type: integer }
        performance: { type: [integer, "null"] }
        on_fire: { type: boolean }
        sheet: { type: array, items: { type: integer } }
        games: { type: array, items: { $ref: "#/components/schemas/SheetEntry" } }
    SheetEntry:
      type: object
      properties:
        result: { enum: [win, draw, loss] }
        berserk: { type: boolean }
        fire: { type: boolean }
        points: { type: integer }
    OwnPlace:
      type: object
      properties:
        arena: { type: string }
        now_ms: { type: integer }
        times: { $ref: "#/components/schemas/ArenaTimes" }
        players: { type: integer }
        standing: { $ref: "#/components/schemas/ArenaStanding" }
        status: { enum: [waiting, playing, resting, paused] }
        pausing: { type: boolean }
        game: { oneOf: [{ type: "null" }, { $ref: "#/components/schemas/OwnArenaGame" }] }
    OwnArenaGame:
      type: object
      properties:
        board: { type: integer }
        color: { type: string }
        opponent: { type: string }
        move_by_ms: { type: [integer, "null"] }
        result: { type: [string, "null"] }
        late: { type: boolean }
    SeriesRow:
      type: object
      properties:
        rank: { type: integer }
        name: { type: string }
        points: { type: integer }
        results: { type: array, items: { $ref: "#/components/schemas/SeriesResult" } }
    SeriesResult:
      type: object
      properties:
        event: { type: integer }
        title: { type: string }
        place: { type: integer }
        points: { type: integer }
        dropped: { type: boolean }
