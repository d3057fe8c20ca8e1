# Generated from the route schemas by `npm run generate`.
openapi: 3.0.3
info:
  title: Chainyard
  version: 0.2.0
  description: An HTTP/JSON service that turns a JSON spec into a running, typed LLM endpoint
  license:
    name: Apache-2.0
components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: Needed once the service has a key
  schemas:
    Alias:
      type: object
      properties:
        name:
          type: string
        alias:
          type: string
        version:
          type: integer
        canary:
          allOf:
            - $ref: "#/components/schemas/Canary"
      required:
        - name
        - alias
        - version
    AliasRequest:
      type: object
      properties:
        version:
          type: integer
          minimum: 1
          maximum: 999999999
        canary:
          description: Another version, for some of the runs. Leaving it out ends the canary
          allOf:
            - $ref: "#/components/schemas/Canary"
        force:
          description: Moves the alias even if that would break its callers
          type: boolean
      required:
        - version
      additionalProperties: false
    ArcadiaChatRequest:
      type: object
      properties:
        query:
          type: string
          minLength: 1
          description: Goes to the chain's main input
        response_mode:
          description: By default, blocking
          type: string
          enum:
            - blocking
            - streaming
        app_name:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}(@([1-9][0-9]{0,8}|[A-Za-z][A-Za-z0-9._-]{0,63}))?$
          description: The chain
        app_namespace:
          nullable: true
          type: string
        conversation_id:
          description: Left out or empty, it starts a conversation
          type: string
          minLength: 1
          maxLength: 256
          pattern: ^[^\u0000-\u001f]*$
        conversion_id:
          description: The old spelling of `conversation_id`
          type: string
          minLength: 1
          maxLength: 256
          pattern: ^[^\u0000-\u001f]*$
        files:
          description: "Files to attach: the ids of uploads, or the names of those to this conversation"
          nullable: true
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
        tokens:
          description: "`{credential: token}`, for credentials with `bearer: caller`. They are kept only until the run ends"
          type: object
          additionalProperties:
            type: string
            maxLength: 16384
            pattern: ^[\x21-\x7e]+$
      required:
        - query
        - app_name
      description: Other fields are ignored
    ArcadiaDocument:
      type: object
      properties:
        id:
          type: string
        name:
          type: string
        object:
          type: string
          description: What `files` takes
      required:
        - id
        - object
    ArcadiaError:
      type: object
      properties:
        error:
          type: string
      required:
        - error
    ArcadiaImport:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/ImportedChain"
        knowledge:
          type: array
          items:
            $ref: "#/components/schemas/ImportedKnowledgeBase"
          description: The knowledge bases that were created, with no documents yet
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Fault"
          description: About the manifests that are part of no chain
      required:
        - data
        - knowledge
        - warnings
    ArcadiaMessage:
      type: object
      properties:
        conversation_id:
          type: string
        conversion_id:
          description: The same, for a request that used the old spelling
          type: string
        message_id:
          type: string
          description: The run's id
        message:
          type: string
          description: The answer, or in a stream its next piece
        created_at:
          type: string
          format: date-time
        references:
          type: array
          items:
            $ref: "#/components/schemas/ArcadiaReference"
        action:
          description: UPLOAD, in the reply to one
          type: string
        document:
          allOf:
            - $ref: "#/components/schemas/ArcadiaDocument"
      required:
        - conversation_id
        - message_id
        - message
        - created_at
    ArcadiaReference:
      type: object
      properties:
        content:
          type: string
        score:
          type: number
          format: double
        file_name:
          type: string
        page_number:
          type: integer
      required:
        - content
        - score
        - file_name
    AskedRun:
      type: object
      properties:
        inputs:
          type: object
          additionalProperties: {}
        vars:
          type: object
          additionalProperties: {}
        message:
          description: The chat message that started it
          type: string
        files:
          description: The files of that message
          type: array
          items:
            $ref: "#/components/schemas/RunFile"
      required:
        - inputs
    Batch:
      type: object
      properties:
        id:
          type: string
        status:
          type: string
          description: One of queued, running, waiting, succeeded, failed, cancelled; more may be added
        chain:
          description: Left out for an inline spec
          allOf:
            - $ref: "#/components/schemas/ChainVersionRef"
        dataset:
          description: "`name@version`"
          type: string
        model:
          type: string
        baseline:
          type: string
        counts:
          $ref: "#/components/schemas/BatchCounts"
        usage:
          $ref: "#/components/schemas/Usage"
        max_model_calls:
          type: integer
          description: The most that one pass over its cases can make, its scorers included
        scores:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/ScoreSummary"
        comparison:
          description: With the baseline, for each shared scorer
          type: object
          additionalProperties:
            $ref: "#/components/schemas/ScoreComparison"
        warnings:
          description: Such as a model whose calls `budget.max_cost` could not count
          type: array
          items:
            $ref: "#/components/schemas/RunError"
        error:
          description: Why it ended before its last case
          allOf:
            - $ref: "#/components/schemas/RunError"
        metadata:
          type: object
          additionalProperties:
            type: string
        created_at:
          type: string
          format: date-time
        finished_at:
          type: string
          format: date-time
      required:
        - id
        - status
        - counts
        - usage
        - max_model_calls
        - scores
        - created_at
    BatchCounts:
      type: object
      properties:
        total:
          type: integer
        succeeded:
          type: integer
        failed:
          type: integer
      required:
        - total
        - succeeded
        - failed
    BatchPage:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/Batch"
        next_cursor:
          type: string
      required:
        - data
    BatchRequest:
      type: object
      properties:
        chain:
          anyOf:
            - type: string
              pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}(@([1-9][0-9]{0,8}|[A-Za-z][A-Za-z0-9._-]{0,63}))?$
            - type: object
              additionalProperties: {}
          description: A stored chain's ref, or a spec
        dataset:
          description: The cases to run, as `name` or `name@version`
          type: string
        cases:
          description: The cases themselves, in place of `dataset`
          type: array
          items:
            type: object
            additionalProperties: {}
        scorers:
          description: "`{name: chain}`. Left out, it is the built-in `match` if any case has `expected`"
          type: object
          additionalProperties:
            anyOf:
              - type: string
                pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}(@([1-9][0-9]{0,8}|[A-Za-z][A-Za-z0-9._-]{0,63}))?$
              - type: object
                additionalProperties: {}
            description: A stored chain's ref, or a spec
        model:
          description: Stands in for the default model in the chain, not in its scorers
          type: string
          minLength: 1
        replace:
          description: "`{step path: chain}`: stand-ins for steps"
          type: object
          additionalProperties:
            anyOf:
              - type: string
                pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}(@([1-9][0-9]{0,8}|[A-Za-z][A-Za-z0-9._-]{0,63}))?$
              - type: object
                additionalProperties: {}
            description: A stored chain's ref, or a spec
        baseline:
          description: An earlier batch, to compare with case by case
          type: string
          minLength: 1
          maxLength: 256
          pattern: ^[^\u0000-\u001f]*$
        reuse:
          description: Whether a call identical to one of the baseline's gets its recorded reply. By default it does
          type: boolean
        allow_effects:
          description: Whether approvals, and calls that may change something, are allowed. By default, only in a batch with no scorers
          type: boolean
        concurrency:
          description: The most cases at once
          type: integer
          minimum: 1
          maximum: 1000
        budget:
          description: For the batch as a whole, its scorers included
          allOf:
            - $ref: "#/components/schemas/Budget"
        tokens:
          description: "`{credential: token}`, for all its runs. They are kept only until the batch ends"
          type: object
          additionalProperties:
            type: string
            maxLength: 16384
            pattern: ^[\x21-\x7e]+$
        webhook:
          allOf:
            - $ref: "#/components/schemas/Webhook"
        metadata:
          description: Strings that are echoed, on the batch and on its runs
          type: object
          additionalProperties:
            type: string
            maxLength: 512
      required:
        - chain
      additionalProperties: false
    Budget:
      type: object
      properties:
        max_model_calls:
          type: integer
          minimum: 0
        max_tokens:
          type: integer
          minimum: 0
        max_cost:
          type: number
          minimum: 0
          format: double
        timeout_ms:
          type: integer
          minimum: 1
    Call:
      type: object
      properties:
        type:
          type: string
          description: model, http, search, examples, read, code, command, mcp or approval; more may be added
        request: {}
        reply: {}
        error:
          allOf:
            - $ref: "#/components/schemas/RunError"
        unsafe:
          type: boolean
        undelivered:
          description: It failed before it could reach its receiver, and so did nothing
          type: boolean
        replayed:
          description: "It was not made: it got the reply of an identical, earlier call"
          type: boolean
        started_at:
          type: string
          format: date-time
        duration_ms:
          type: number
          format: double
      required:
        - type
        - request
        - started_at
    Caller:
      type: object
      properties:
        namespace:
          type: string
          description: The namespace that its requests act in
        key_name:
          type: string
        scopes:
          type: array
          items:
            type: string
      required:
        - namespace
        - scopes
    Canary:
      type: object
      properties:
        version:
          type: integer
          minimum: 1
          maximum: 999999999
        percent:
          type: number
          minimum: 0
          maximum: 100
          description: The share of users that it gets. They stay with it as the share grows
          format: double
      required:
        - version
        - percent
    Case:
      type: object
      properties:
        id:
          type: string
          minLength: 1
          maxLength: 256
          pattern: ^[^\u0000-\u001f]*$
          description: By default, the row's number
        inputs:
          type: object
          additionalProperties: {}
        vars:
          type: object
          additionalProperties: {}
        history:
          description: The conversation so far, oldest first
          type: array
          items:
            $ref: "#/components/schemas/Turn"
        expected:
          description: The wanted main output, or an object of wanted outputs
      required:
        - id
        - inputs
    CasePage:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/Case"
        next_cursor:
          type: string
      required:
        - data
    CaseResult:
      type: object
      properties:
        case_id:
          type: string
        run_id:
          type: string
        status:
          type: string
          description: One of queued, running, waiting, succeeded, failed, cancelled; more may be added
        inputs:
          type: object
          additionalProperties: {}
        expected: {}
        text:
          description: The main output, as JSON where it is not a string. While it waits, its question to the user
          type: string
        outputs:
          type: object
          additionalProperties: {}
        error:
          allOf:
            - $ref: "#/components/schemas/RunError"
        scores:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/CaseScore"
        paired_with:
          description: "With `against`: the `case_id` that this case has in that batch"
          type: string
        worse:
          description: "With `against`: whether some score is below the one that it has there"
          type: boolean
        better:
          description: Likewise, above. With several scorers a case can be both
          type: boolean
      required:
        - case_id
        - status
        - inputs
        - scores
    CaseResultPage:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/CaseResult"
        next_cursor:
          type: string
      required:
        - data
    CaseScore:
      type: object
      properties:
        score:
          description: From 0 to 1. Left out where the scorer failed
          type: number
          format: double
        reason:
          type: string
        error:
          allOf:
            - $ref: "#/components/schemas/RunError"
        baseline:
          description: The same case's score in the baseline
          type: number
          format: double
        run_id:
          description: The scorer's own run, where it can call a model or have an effect
          type: string
    Chain:
      type: object
      properties:
        name:
          type: string
        version:
          type: integer
        digest:
          type: string
          description: Changes with the spec and with the versions that its refs are pinned to
        type:
          type: string
        description:
          type: string
        input_schema:
          type: object
          additionalProperties: {}
          description: The JSON Schema of its inputs
        output_schema:
          type: object
          additionalProperties: {}
          description: The JSON Schema of its outputs
        max_model_calls:
          type: integer
          format: int64
          description: No run of it makes more model calls
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Fault"
        created_at:
          type: string
          format: date-time
        spec:
          type: object
          additionalProperties: {}
          description: As it was sent, with each ref pinned
        aliases:
          description: The chain's aliases, each with its version
          type: object
          additionalProperties:
            type: integer
        canaries:
          description: By alias, for those that have one
          type: object
          additionalProperties:
            $ref: "#/components/schemas/Canary"
      required:
        - name
        - version
        - digest
        - type
        - input_schema
        - output_schema
        - max_model_calls
        - warnings
        - created_at
        - spec
    ChainPage:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/ChainSummary"
        next_cursor:
          type: string
      required:
        - data
    ChainSummary:
      type: object
      properties:
        name:
          type: string
        version:
          type: integer
        digest:
          type: string
          description: Changes with the spec and with the versions that its refs are pinned to
        type:
          type: string
        description:
          type: string
        input_schema:
          type: object
          additionalProperties: {}
          description: The JSON Schema of its inputs
        output_schema:
          type: object
          additionalProperties: {}
          description: The JSON Schema of its outputs
        max_model_calls:
          type: integer
          format: int64
          description: No run of it makes more model calls
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Fault"
        created_at:
          type: string
          format: date-time
      required:
        - name
        - version
        - digest
        - type
        - input_schema
        - output_schema
        - max_model_calls
        - warnings
        - created_at
    ChainVersionRef:
      type: object
      properties:
        name:
          type: string
        version:
          type: integer
      required:
        - name
        - version
    ChatRequest:
      type: object
      properties:
        response_mode:
          description: By default, blocking
          type: string
          enum:
            - blocking
            - streaming
            - background
        vars:
          description: Values that the caller vouches for, such as the signed-in customer
          type: object
          additionalProperties: {}
        tokens:
          description: "`{credential: token}`, for credentials with `bearer: caller`. They are kept only until the run ends"
          type: object
          additionalProperties:
            type: string
            maxLength: 16384
            pattern: ^[\x21-\x7e]+$
        user:
          description: The end user
          type: string
          minLength: 1
          maxLength: 256
          pattern: ^[^\u0000-\u001f]*$
        budget:
          allOf:
            - $ref: "#/components/schemas/Budget"
        on_disconnect:
          description: "What a hang-up does: by default cancel, and continue with an idempotency key"
          type: string
          enum:
            - cancel
            - continue
        webhook:
          allOf:
            - $ref: "#/components/schemas/Webhook"
        store:
          description: With `false`, its content is dropped once it has ended and been delivered
          type: boolean
        metadata:
          description: Strings that are echoed and searchable
          type: object
          additionalProperties:
            type: string
            maxLength: 512
        message:
          type: string
          description: Goes to the chain's main input
        files:
          description: Attached to the message, for as long as it is in the window
          type: array
          items:
            $ref: "#/components/schemas/GivenFile"
        conversation_id:
          description: Left out, or new, it starts a conversation
          type: string
          minLength: 1
          maxLength: 256
          pattern: ^[^\u0000-\u001f]*$
        inputs:
          type: object
          additionalProperties: {}
      required:
        - message
      additionalProperties: false
    CheckResult:
      type: object
      properties:
        valid:
          type: boolean
        errors:
          type: array
          items:
            $ref: "#/components/schemas/Fault"
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Fault"
        input_schema:
          type: object
          additionalProperties: {}
          description: The JSON Schema of its inputs
        output_schema:
          type: object
          additionalProperties: {}
          description: The JSON Schema of its outputs
        max_model_calls:
          type: integer
          format: int64
          description: No run of it makes more model calls
      required:
        - valid
        - errors
        - warnings
    ClientToolCall:
      type: object
      properties:
        id:
          type: string
        name:
          type: string
        arguments:
          type: string
          description: A JSON object, as text
      required:
        - id
        - name
        - arguments
    Conversation:
      type: object
      properties:
        id:
          type: string
        chain:
          type: string
          description: The name of the chain that it belongs to
        user:
          type: string
        first_message:
          description: Its first 200 characters
          type: string
        state:
          description: What its chain has remembered. Lists leave it out
          type: object
          additionalProperties: {}
        created_at:
          type: string
          format: date-time
        updated_at:
          type: string
          format: date-time
      required:
        - id
        - chain
        - created_at
        - updated_at
    ConversationPage:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/Conversation"
        next_cursor:
          type: string
      required:
        - data
    Dataset:
      type: object
      properties:
        name:
          type: string
        version:
          type: integer
        cases:
          type: integer
          description: How many it holds
        created_at:
          type: string
          format: date-time
      required:
        - name
        - version
        - cases
        - created_at
    DatasetPage:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/Dataset"
        next_cursor:
          type: string
      required:
        - data
    Difference:
      type: object
      properties:
        path:
          type: string
          description: The path of the step, or `/` for the whole run
        message:
          type: string
      required:
        - path
        - message
    Fault:
      type: object
      properties:
        path:
          type: string
          description: A JSON Pointer into the document that was sent
        code:
          type: string
        message:
          type: string
      required:
        - path
        - code
        - message
      description: One of several things wrong with a document
    Feedback:
      type: object
      properties:
        score:
          type: number
          minimum: 0
          maximum: 1
          format: double
        comment:
          type: string
          maxLength: 10000
        expected:
          description: What the run should have given, as in a case
        from_user:
          description: It came with a key that is bound to the run's user
          type: boolean
      required:
        - score
    FeedbackRequest:
      type: object
      properties:
        score:
          anyOf:
            - type: number
              minimum: 0
              maximum: 1
              format: double
            - type: boolean
          description: From 0, the worst, to 1. `true` is 1 and `false` is 0
        comment:
          type: string
          maxLength: 10000
        expected:
          description: What the run should have given, as in a case
      required:
        - score
      additionalProperties: false
    GivenFile:
      type: object
      properties:
        file_id:
          description: The id of an upload
          type: string
          minLength: 1
          maxLength: 256
          pattern: ^[^\u0000-\u001f]*$
        data:
          description: "In place of an id: the content, as base64 or as a data: URL"
          type: string
        name:
          type: string
          minLength: 1
          maxLength: 256
          pattern: ^[^\u0000-\u001f]*$
          description: The file's name, which the model is shown
        media_type:
          type: string
          maxLength: 256
        bytes:
          description: Ignored
          type: integer
        sha256:
          description: Names a file as an earlier run showed it
          type: string
          maxLength: 64
      additionalProperties: false
      description: "`{file_id}`, or `{name?, media_type?, data}`"
    Health:
      type: object
      properties:
        status:
          type: string
      required:
        - status
    HeldOutScore:
      type: object
      properties:
        mean:
          type: number
          description: Of each case's mean over the scorers
          format: double
        low:
          type: number
          description: The lower end of a 95% interval
          format: double
        high:
          type: number
          format: double
        count:
          type: integer
          description: The held-out cases that it was measured on
        usage:
          description: What those cases cost, without the calls that were reused
          allOf:
            - $ref: "#/components/schemas/Usage"
        batch_id:
          type: string
          description: The batch that has each case's result
      required:
        - mean
        - low
        - high
        - count
        - usage
        - batch_id
    ImportedChain:
      type: object
      properties:
        namespace:
          type: string
        name:
          type: string
        version:
          type: integer
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Fault"
          description: What was not carried over. A path starts with the manifest's index
      required:
        - namespace
        - name
        - version
        - warnings
    ImportedKnowledgeBase:
      type: object
      properties:
        namespace:
          type: string
        name:
          type: string
      required:
        - namespace
        - name
    InlineRunRequest:
      type: object
      properties:
        response_mode:
          description: By default, blocking
          type: string
          enum:
            - blocking
            - streaming
            - background
        vars:
          description: Values that the caller vouches for, such as the signed-in customer
          type: object
          additionalProperties: {}
        tokens:
          description: "`{credential: token}`, for credentials with `bearer: caller`. They are kept only until the run ends"
          type: object
          additionalProperties:
            type: string
            maxLength: 16384
            pattern: ^[\x21-\x7e]+$
        user:
          description: The end user
          type: string
          minLength: 1
          maxLength: 256
          pattern: ^[^\u0000-\u001f]*$
        budget:
          allOf:
            - $ref: "#/components/schemas/Budget"
        on_disconnect:
          description: "What a hang-up does: by default cancel, and continue with an idempotency key"
          type: string
          enum:
            - cancel
            - continue
        webhook:
          allOf:
            - $ref: "#/components/schemas/Webhook"
        store:
          description: With `false`, its content is dropped once it has ended and been delivered
          type: boolean
        metadata:
          description: Strings that are echoed and searchable
          type: object
          additionalProperties:
            type: string
            maxLength: 512
        chain:
          type: object
          additionalProperties: {}
          description: The spec
        inputs:
          type: object
          additionalProperties: {}
      required:
        - chain
      additionalProperties: false
    Key:
      type: object
      properties:
        id:
          type: string
        namespace:
          type: string
        name:
          description: What logs and approvals call it. By default they use its id
          type: string
          minLength: 1
          maxLength: 256
          pattern: ^[^\u0000-\u001f]*$
        chains:
          description: The only chains that it may run. `name` allows every version, and `name@live` only that
          minItems: 1
          maxItems: 100
          type: array
          items:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}(@([1-9][0-9]{0,8}|[A-Za-z][A-Za-z0-9._-]{0,63}))?$
        user:
          description: Is set on its runs. It sees only this user's data, and no trace
          type: string
          minLength: 1
          maxLength: 256
          pattern: ^[^\u0000-\u001f]*$
        vars:
          description: Are set on its runs
          type: object
          additionalProperties: {}
        requests_per_minute:
          type: integer
          minimum: 0
          exclusiveMinimum: true
        max_cost:
          allOf:
            - $ref: "#/components/schemas/MaxCost"
        store:
          description: With `false`, its runs' content is dropped once it has been delivered
          type: boolean
        scopes:
          type: array
          items:
            type: string
        expires_at:
          type: string
          format: date-time
        spent:
          description: Its runs' cost in this day or month, where it has a `max_cost`
          type: number
          format: double
        made_by:
          description: The id of the key that made it
          type: string
        created_at:
          type: string
          format: date-time
      required:
        - id
        - namespace
        - scopes
        - created_at
    KeyPage:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/Key"
        next_cursor:
          type: string
      required:
        - data
    KeyRequest:
      type: object
      properties:
        name:
          description: What logs and approvals call it. By default they use its id
          type: string
          minLength: 1
          maxLength: 256
          pattern: ^[^\u0000-\u001f]*$
        chains:
          description: The only chains that it may run. `name` allows every version, and `name@live` only that
          minItems: 1
          maxItems: 100
          type: array
          items:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}(@([1-9][0-9]{0,8}|[A-Za-z][A-Za-z0-9._-]{0,63}))?$
        user:
          description: Is set on its runs. It sees only this user's data, and no trace
          type: string
          minLength: 1
          maxLength: 256
          pattern: ^[^\u0000-\u001f]*$
        vars:
          description: Are set on its runs
          type: object
          additionalProperties: {}
        requests_per_minute:
          type: integer
          minimum: 0
          exclusiveMinimum: true
        max_cost:
          allOf:
            - $ref: "#/components/schemas/MaxCost"
        store:
          description: With `false`, its runs' content is dropped once it has been delivered
          type: boolean
        scopes:
          description: By default, `run`
          minItems: 1
          type: array
          items:
            type: string
            enum:
              - run
              - read
              - write
              - approve
              - keys
        expires_at:
          type: string
          format: date-time
      additionalProperties: false
    KnowledgeBase:
      type: object
      properties:
        name:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
        embedding_model:
          type: string
        dimensions:
          description: The length of its vectors, once it has any
          type: integer
        chunk_size:
          type: integer
        chunk_overlap:
          type: integer
        documents:
          type: integer
        chunks:
          type: integer
        index_version:
          type: integer
          description: 2 finds codes, names and other languages. A base with 1 gets 2 by a rebuild
        rebuild:
          description: The rebuild under way. It is gone once that has succeeded
          allOf:
            - $ref: "#/components/schemas/Rebuild"
        created_at:
          type: string
          format: date-time
      required:
        - name
        - chunk_size
        - chunk_overlap
        - documents
        - chunks
        - index_version
        - created_at
    KnowledgeBasePage:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/KnowledgeBase"
        next_cursor:
          type: string
      required:
        - data
    KnowledgeDocument:
      type: object
      properties:
        id:
          type: string
        knowledge:
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
        format:
          type: string
          description: "`text`, `markdown`, `html`, `pdf`, `docx`, `xlsx`, `pptx`, `csv`, `json` or `email`"
        bytes:
          type: integer
        sha256:
          type: string
          description: The file's digest in hex, which tells whether it needs to be sent again
        pages:
          type: integer
        chunks:
          type: integer
        metadata:
          type: object
          additionalProperties: {}
        warnings:
          description: What was in the file, and could not be read
          type: array
          items:
            type: string
        updated_at:
          type: string
          format: date-time
      required:
        - id
        - knowledge
        - format
        - bytes
        - sha256
        - chunks
        - updated_at
    KnowledgeDocumentPage:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/KnowledgeDocument"
        next_cursor:
          type: string
      required:
        - data
    KnowledgeSettings:
      type: object
      properties:
        embedding_model:
          description: By default the service's default embedding model, if it has one. `none` searches by keyword alone
          type: string
          minLength: 1
          maxLength: 256
        chunk_size:
          description: The most characters in a passage; 1000 by default
          type: integer
          minimum: 20
          maximum: 16000
        chunk_overlap:
          description: The most characters that a passage repeats from the one before; 15% of chunk_size by default
          type: integer
          minimum: 0
      additionalProperties: false
    MaxCost:
      type: object
      properties:
        amount:
          type: number
          minimum: 0
          format: double
        per:
          type: string
          enum:
            - day
            - month
          description: A calendar one, in UTC
      required:
        - amount
        - per
    McpMessage:
      type: object
      properties:
        jsonrpc:
          type: string
        id: {}
        method:
          type: string
        params:
          type: object
          additionalProperties: {}
        result:
          type: object
          additionalProperties: {}
        error:
          type: object
          additionalProperties: {}
      required:
        - jsonrpc
      description: A JSON-RPC 2.0 message of the Model Context Protocol
    Message:
      type: object
      properties:
        role:
          type: string
          description: user or assistant
        content:
          type: string
        files:
          type: array
          items:
            $ref: "#/components/schemas/RunFile"
        run_id:
          type: string
        status:
          description: "Given for a message that has no answer: its run's status"
          type: string
        created_at:
          type: string
          format: date-time
      required:
        - role
        - content
        - run_id
        - created_at
    MessagePage:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/Message"
        next_cursor:
          type: string
      required:
        - data
    NewKey:
      type: object
      properties:
        id:
          type: string
        namespace:
          type: string
        name:
          description: What logs and approvals call it. By default they use its id
          type: string
          minLength: 1
          maxLength: 256
          pattern: ^[^\u0000-\u001f]*$
        chains:
          description: The only chains that it may run. `name` allows every version, and `name@live` only that
          minItems: 1
          maxItems: 100
          type: array
          items:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}(@([1-9][0-9]{0,8}|[A-Za-z][A-Za-z0-9._-]{0,63}))?$
        user:
          description: Is set on its runs. It sees only this user's data, and no trace
          type: string
          minLength: 1
          maxLength: 256
          pattern: ^[^\u0000-\u001f]*$
        vars:
          description: Are set on its runs
          type: object
          additionalProperties: {}
        requests_per_minute:
          type: integer
          minimum: 0
          exclusiveMinimum: true
        max_cost:
          allOf:
            - $ref: "#/components/schemas/MaxCost"
        store:
          description: With `false`, its runs' content is dropped once it has been delivered
          type: boolean
        scopes:
          type: array
          items:
            type: string
        expires_at:
          type: string
          format: date-time
        spent:
          description: Its runs' cost in this day or month, where it has a `max_cost`
          type: number
          format: double
        made_by:
          description: The id of the key that made it
          type: string
        created_at:
          type: string
          format: date-time
        key:
          type: string
          description: The secret, which is shown only this once
      required:
        - id
        - namespace
        - scopes
        - created_at
        - key
    OpenAiCompletion:
      type: object
      properties:
        id:
          type: string
          description: "`chatcmpl-` and the run's id"
        object:
          type: string
        created:
          type: integer
          format: int64
          description: Seconds since 1970
        model:
          type: string
        references:
          description: The passages that the answer is from
          type: array
          items:
            $ref: "#/components/schemas/Reference"
        usage:
          allOf:
            - $ref: "#/components/schemas/OpenAiUsage"
        choices:
          type: array
          items:
            type: object
            properties:
              index:
                type: integer
              message:
                type: object
                properties:
                  role:
                    type: string
                  content:
                    nullable: true
                    description: Null only beside tool calls
                    type: string
                  refusal:
                    nullable: true
                    type: string
                  tool_calls:
                    type: array
                    items:
                      $ref: "#/components/schemas/OpenAiToolCall"
                required:
                  - role
                  - content
                  - refusal
              finish_reason:
                type: string
                description: stop, length, content_filter or tool_calls
            required:
              - index
              - message
              - finish_reason
      required:
        - id
        - object
        - created
        - model
        - choices
    OpenAiCompletionChunk:
      type: object
      properties:
        id:
          type: string
          description: "`chatcmpl-` and the run's id"
        object:
          type: string
        created:
          type: integer
          format: int64
          description: Seconds since 1970
        model:
          type: string
        references:
          description: The passages that the answer is from
          type: array
          items:
            $ref: "#/components/schemas/Reference"
        usage:
          allOf:
            - $ref: "#/components/schemas/OpenAiUsage"
        choices:
          type: array
          items:
            type: object
            properties:
              index:
                type: integer
              delta:
                type: object
                properties:
                  role:
                    type: string
                  content:
                    type: string
                  tool_calls:
                    type: array
                    items:
                      $ref: "#/components/schemas/OpenAiToolCall"
              finish_reason:
                nullable: true
                type: string
            required:
              - index
              - delta
              - finish_reason
      required:
        - id
        - object
        - created
        - model
        - choices
    OpenAiCompletionRequest:
      type: object
      properties:
        model:
          type: string
          description: "A chain: `name`, `name@version` or `name@alias`"
        stream:
          nullable: true
          type: boolean
        tools:
          description: Functions that the caller runs. Only a chain with `client_tools` reads them
        tool_choice:
          description: Without `client_tools`, one that demands a call is refused
        parallel_tool_calls:
          description: "`false` asks for one call of the caller's tools at a time"
        user:
          description: The end user
          nullable: true
          type: string
          minLength: 1
          maxLength: 256
          pattern: ^[^\u0000-\u001f]*$
        safety_identifier:
          description: Stands in for `user`
          nullable: true
          type: string
          minLength: 1
          maxLength: 256
          pattern: ^[^\u0000-\u001f]*$
        metadata:
          nullable: true
          description: Strings that are echoed and searchable
          type: object
          additionalProperties:
            type: string
            maxLength: 512
        inputs:
          description: The chain's other inputs
          type: object
          additionalProperties: {}
        vars:
          description: Values that the caller vouches for, such as the signed-in customer
          type: object
          additionalProperties: {}
        tokens:
          description: "`{credential: token}`, for credentials with `bearer: caller`. They are kept only until the run ends"
          type: object
          additionalProperties:
            type: string
            maxLength: 16384
            pattern: ^[\x21-\x7e]+$
        budget:
          allOf:
            - $ref: "#/components/schemas/Budget"
        messages:
          minItems: 1
          type: array
          items:
            $ref: "#/components/schemas/OpenAiMessage"
        stream_options:
          nullable: true
          type: object
          properties:
            include_usage:
              nullable: true
              type: boolean
        "n":
          nullable: true
          type: integer
        response_format:
          description: A JSON format gets all the outputs as one object
      required:
        - model
        - messages
      description: Other fields are ignored
    OpenAiContentPart:
      type: object
      properties:
        type:
          type: string
          description: "`text`, `refusal`, `image_url` or `file`, or the like of a response: `input_text`…"
        text:
          nullable: true
          type: string
        refusal:
          nullable: true
          type: string
        image_url:
          description: "A data: URL"
          nullable: true
          anyOf:
            - type: string
            - type: object
              properties:
                url:
                  type: string
              required:
                - url
        file:
          nullable: true
          type: object
          properties:
            file_id:
              description: The id of an upload
              nullable: true
              type: string
            file_data:
              description: "The content, as base64 or as a data: URL"
              nullable: true
              type: string
            file_url:
              description: "Only a data: URL is taken"
              nullable: true
              type: string
            filename:
              nullable: true
              type: string
        file_id:
          description: The id of an upload
          nullable: true
          type: string
        file_data:
          description: "The content, as base64 or as a data: URL"
          nullable: true
          type: string
        file_url:
          description: "Only a data: URL is taken"
          nullable: true
          type: string
        filename:
          nullable: true
          type: string
      required:
        - type
    OpenAiError:
      type: object
      properties:
        error:
          type: object
          properties:
            message:
              type: string
            type:
              type: string
            param:
              nullable: true
              type: string
            code:
              type: string
              description: A code of the error catalogue
          required:
            - message
            - type
            - param
            - code
      required:
        - error
    OpenAiInputItem:
      type: object
      properties:
        type:
          description: "`message`, `function_call`, `function_call_output` or `item_reference`"
          nullable: true
          type: string
        id:
          nullable: true
          type: string
        role:
          nullable: true
          type: string
          enum:
            - system
            - developer
            - user
            - assistant
        content:
          nullable: true
          anyOf:
            - type: string
            - type: array
              items:
                $ref: "#/components/schemas/OpenAiContentPart"
        call_id:
          nullable: true
          type: string
        name:
          nullable: true
          type: string
        arguments:
          nullable: true
          type: string
        output:
          nullable: true
          anyOf:
            - type: string
            - type: array
              items:
                $ref: "#/components/schemas/OpenAiContentPart"
    OpenAiMessage:
      type: object
      properties:
        role:
          type: string
          enum:
            - system
            - developer
            - user
            - assistant
            - tool
            - function
        content:
          nullable: true
          anyOf:
            - type: string
            - type: array
              items:
                $ref: "#/components/schemas/OpenAiContentPart"
        refusal:
          nullable: true
          type: string
        name:
          nullable: true
          type: string
        tool_calls:
          nullable: true
          type: array
          items:
            type: object
            properties:
              id:
                nullable: true
                type: string
              function:
                nullable: true
                type: object
                properties:
                  name:
                    type: string
                  arguments:
                    nullable: true
                    type: string
                required:
                  - name
        tool_call_id:
          nullable: true
          type: string
        function_call:
          nullable: true
          type: object
          properties:
            name:
              type: string
            arguments:
              nullable: true
              type: string
          required:
            - name
      required:
        - role
    OpenAiModel:
      type: object
      properties:
        id:
          type: string
        object:
          type: string
        created:
          type: integer
          format: int64
          description: Seconds since 1970
        owned_by:
          type: string
          description: The namespace
        description:
          type: string
      required:
        - id
        - object
        - created
        - owned_by
    OpenAiModelList:
      type: object
      properties:
        object:
          type: string
        data:
          type: array
          items:
            $ref: "#/components/schemas/OpenAiModel"
      required:
        - object
        - data
    OpenAiOutputItem:
      type: object
      properties:
        type:
          type: string
          description: "`message` or `function_call`"
        id:
          type: string
        status:
          type: string
        role:
          type: string
        content:
          type: array
          items:
            type: object
            properties:
              type:
                type: string
              text:
                type: string
              annotations:
                type: array
                items: {}
            required:
              - type
              - text
              - annotations
        call_id:
          type: string
        name:
          type: string
        arguments:
          type: string
      required:
        - type
        - id
        - status
    OpenAiResponse:
      type: object
      properties:
        id:
          type: string
          description: "`resp_` and the run's id"
        object:
          type: string
        created_at:
          type: integer
          format: int64
          description: Seconds since 1970
        model:
          type: string
        status:
          type: string
          description: "`completed` or `incomplete`; in a stream also `in_progress` and `failed`"
        output:
          type: array
          items:
            $ref: "#/components/schemas/OpenAiOutputItem"
        references:
          description: The passages that the answer is from
          type: array
          items:
            $ref: "#/components/schemas/Reference"
        error:
          nullable: true
          type: object
          properties:
            code:
              type: string
            message:
              type: string
          required:
            - code
            - message
        incomplete_details:
          nullable: true
          type: object
          properties:
            reason:
              type: string
          required:
            - reason
        instructions:
          nullable: true
          type: string
        metadata:
          type: object
          additionalProperties:
            type: string
        tools:
          type: array
          items: {}
        tool_choice: {}
        parallel_tool_calls:
          type: boolean
        store:
          type: boolean
        usage:
          type: object
          properties:
            input_tokens:
              type: integer
            input_tokens_details:
              type: object
              properties:
                cached_tokens:
                  type: integer
              required:
                - cached_tokens
            output_tokens:
              type: integer
            output_tokens_details:
              type: object
              properties:
                reasoning_tokens:
                  type: integer
              required:
                - reasoning_tokens
            total_tokens:
              type: integer
          required:
            - input_tokens
            - input_tokens_details
            - output_tokens
            - output_tokens_details
            - total_tokens
      required:
        - id
        - object
        - created_at
        - model
        - status
        - output
        - error
        - incomplete_details
        - instructions
        - metadata
        - tools
        - tool_choice
        - parallel_tool_calls
        - store
    OpenAiResponseEvent:
      type: object
      properties:
        type:
          type: string
        sequence_number:
          type: integer
        delta:
          type: string
        response:
          allOf:
            - $ref: "#/components/schemas/OpenAiResponse"
      required:
        - type
        - sequence_number
      additionalProperties: {}
    OpenAiResponseRequest:
      type: object
      properties:
        model:
          type: string
          description: "A chain: `name`, `name@version` or `name@alias`"
        stream:
          nullable: true
          type: boolean
        tools:
          description: Functions that the caller runs. Only a chain with `client_tools` reads them
        tool_choice:
          description: Without `client_tools`, one that demands a call is refused
        parallel_tool_calls:
          description: "`false` asks for one call of the caller's tools at a time"
        user:
          description: The end user
          nullable: true
          type: string
          minLength: 1
          maxLength: 256
          pattern: ^[^\u0000-\u001f]*$
        safety_identifier:
          description: Stands in for `user`
          nullable: true
          type: string
          minLength: 1
          maxLength: 256
          pattern: ^[^\u0000-\u001f]*$
        metadata:
          nullable: true
          description: Strings that are echoed and searchable
          type: object
          additionalProperties:
            type: string
            maxLength: 512
        inputs:
          description: The chain's other inputs
          type: object
          additionalProperties: {}
        vars:
          description: Values that the caller vouches for, such as the signed-in customer
          type: object
          additionalProperties: {}
        tokens:
          description: "`{credential: token}`, for credentials with `bearer: caller`. They are kept only until the run ends"
          type: object
          additionalProperties:
            type: string
            maxLength: 16384
            pattern: ^[\x21-\x7e]+$
        budget:
          allOf:
            - $ref: "#/components/schemas/Budget"
        input:
          anyOf:
            - type: string
            - type: array
              items:
                $ref: "#/components/schemas/OpenAiInputItem"
        instructions:
          description: System text
          nullable: true
          type: string
        text:
          nullable: true
          type: object
          properties:
            format:
              description: A JSON format gets all the outputs
        previous_response_id:
          description: "Refused: no state is kept"
        conversation:
          description: "Refused: no state is kept"
      required:
        - model
        - input
      description: Other fields are ignored
    OpenAiToolCall:
      type: object
      properties:
        index:
          description: Given in a stream
          type: integer
        id:
          type: string
        type:
          type: string
        function:
          type: object
          properties:
            name:
              type: string
            arguments:
              type: string
          required:
            - name
            - arguments
      required:
        - id
        - type
        - function
    OpenAiUsage:
      type: object
      properties:
        prompt_tokens:
          type: integer
        completion_tokens:
          type: integer
        total_tokens:
          type: integer
        prompt_tokens_details:
          type: object
          properties:
            cached_tokens:
              type: integer
          required:
            - cached_tokens
        completion_tokens_details:
          type: object
          properties:
            reasoning_tokens:
              type: integer
          required:
            - reasoning_tokens
      required:
        - prompt_tokens
        - completion_tokens
        - total_tokens
      description: Of all the run's model calls; left out where no provider said
    Optimization:
      type: object
      properties:
        id:
          type: string
        status:
          type: string
          description: One of queued, running, waiting, succeeded, failed, cancelled; more may be added
        stage:
          description: "While it runs: before, examples, instructions or after"
          type: string
        chain:
          description: Left out for an inline spec
          allOf:
            - $ref: "#/components/schemas/ChainVersionRef"
        dataset:
          description: "`name@version`"
          type: string
        budget:
          description: For the batch as a whole, its scorers included
          allOf:
            - $ref: "#/components/schemas/Budget"
        seed:
          type: integer
        split:
          description: How many cases may teach, choose among the candidates, and measure the gain
          allOf:
            - $ref: "#/components/schemas/Split"
        spec:
          description: "Once it has ended: the best candidate, or else the original"
          type: object
          additionalProperties: {}
        before:
          description: The original, on cases that chose nothing and taught nothing
          allOf:
            - $ref: "#/components/schemas/HeldOutScore"
        after:
          description: "`spec`, on the same cases"
          allOf:
            - $ref: "#/components/schemas/HeldOutScore"
        comparison:
          description: "`after` less `before`, case by case"
          allOf:
            - $ref: "#/components/schemas/ScoreComparison"
        trials:
          type: array
          items:
            $ref: "#/components/schemas/Trial"
        usage:
          $ref: "#/components/schemas/Usage"
        warnings:
          description: What kept the search short, or left held-out cases unscored
          type: array
          items:
            $ref: "#/components/schemas/RunError"
        error:
          description: Why it ended before it had measured `spec`
          allOf:
            - $ref: "#/components/schemas/RunError"
        metadata:
          type: object
          additionalProperties:
            type: string
        created_at:
          type: string
          format: date-time
        finished_at:
          type: string
          format: date-time
      required:
        - id
        - status
        - seed
        - split
        - trials
        - usage
        - created_at
    OptimizationPage:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/Optimization"
        next_cursor:
          type: string
      required:
        - data
    OptimizationRequest:
      type: object
      properties:
        chain:
          anyOf:
            - type: string
              pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}(@([1-9][0-9]{0,8}|[A-Za-z][A-Za-z0-9._-]{0,63}))?$
            - type: object
              additionalProperties: {}
          description: A stored chain's ref, or a spec
        dataset:
          type: string
          description: The cases to learn from and to measure on, as `name` or `name@version`
        scorers:
          description: "`{name: chain}`. Left out, it is the built-in `match` if any case has `expected`"
          type: object
          additionalProperties:
            anyOf:
              - type: string
                pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}(@([1-9][0-9]{0,8}|[A-Za-z][A-Za-z0-9._-]{0,63}))?$
              - type: object
                additionalProperties: {}
            description: A stored chain's ref, or a spec
        methods:
          description: What may be changed. By default, both
          minItems: 1
          type: array
          items:
            type: string
            enum:
              - examples
              - instructions
        teacher:
          description: The model that rewrites instructions. Left out, the default model
          type: string
          minLength: 1
        model:
          description: Stands in for the default model in the chain, not in its scorers
          type: string
          minLength: 1
        replace:
          description: "`{step path: chain}`: stand-ins for steps"
          type: object
          additionalProperties:
            anyOf:
              - type: string
                pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}(@([1-9][0-9]{0,8}|[A-Za-z][A-Za-z0-9._-]{0,63}))?$
              - type: object
                additionalProperties: {}
            description: A stored chain's ref, or a spec
        budget:
          type: object
          properties:
            max_model_calls:
              type: integer
              minimum: 0
            max_tokens:
              type: integer
              minimum: 0
            max_cost:
              type: number
              minimum: 0
              format: double
            timeout_ms:
              type: integer
              minimum: 1
          additionalProperties: false
          description: For all of its work, the scorers and the teacher included
          allOf:
            - $ref: "#/components/schemas/Budget"
        seed:
          description: Decides how the cases are split, and which examples are tried. By default 0
          type: integer
        concurrency:
          description: The most cases at once
          type: integer
          minimum: 1
          maximum: 1000
        tokens:
          description: "`{credential: token}`, for all its runs. They are kept only until the batch ends"
          type: object
          additionalProperties:
            type: string
            maxLength: 16384
            pattern: ^[\x21-\x7e]+$
        webhook:
          allOf:
            - $ref: "#/components/schemas/Webhook"
        metadata:
          description: Strings that are echoed, on the batch and on its runs
          type: object
          additionalProperties:
            type: string
            maxLength: 512
      required:
        - chain
        - dataset
        - budget
      additionalProperties: false
    OrchestrateRequest:
      type: object
      properties:
        query:
          type: string
          description: The question
        available_tasks:
          description: Stored chains to use as tools
          maxItems: 200
          type: array
          items:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}(@([1-9][0-9]{0,8}|[A-Za-z][A-Za-z0-9._-]{0,63}))?$
        meta:
          maxItems: 100
          type: array
          items:
            anyOf:
              - type: string
              - type: object
                properties:
                  name:
                    type: string
                    maxLength: 200
                  description:
                    type: string
                  value: {}
                required:
                  - name
                  - value
                additionalProperties: false
          description: Data for the tools. The planner sees each entry's name and key
        previous_actions:
          maxItems: 1000
          type: array
          items:
            type: object
            properties:
              id:
                type: string
                maxLength: 64
              tool:
                type: string
                maxLength: 200
              inputs:
                type: object
                additionalProperties: {}
              outputs:
                type: object
                additionalProperties: {}
              error:
                type: object
                properties:
                  code:
                    type: string
                  message:
                    type: string
                required:
                  - code
                  - message
                additionalProperties: {}
            required:
              - tool
            additionalProperties: {}
          description: The `actions` of earlier runs, to go on from
        history:
          type: string
          description: Earlier conversation, as text
        use_history:
          type: boolean
          description: Whether `history` is shown to the model
        type:
          type: string
          enum:
            - orchestrator
        tools:
          description: "`{name: chain}`. Needs the scope `write`"
          type: object
          additionalProperties:
            type: object
            additionalProperties: {}
        planner:
          default: react
          description: How it plans. `native` uses the model's own tool calling
          type: string
          enum:
            - react
            - plan
            - tree_of_thought
            - native
        attachments:
          description: "Files to send with the prompt: templates that each give a file or a list of them, such as `\"{{scan}}\"`"
          maxItems: 100
          type: array
          items:
            type: string
        client_tools:
          description: "With `planner: native`, the `tools` of an OpenAI request are offered too. A call of one ends the run"
          type: boolean
        planning:
          description: The planner's own model fields and `instructions`
          type: object
          properties:
            instructions:
              description: Added to the role's own system text, a template
              type: string
            model:
              description: A configured model's name. Left out, the default model
              type: string
              minLength: 1
            temperature:
              description: Sampling temperature
              type: number
              minimum: 0
              maximum: 2
              format: double
            top_p:
              description: Nucleus sampling
              type: number
              minimum: 0
              maximum: 1
              format: double
            max_tokens:
              description: The most tokens in one answer
              type: integer
              minimum: 0
              exclusiveMinimum: true
            stop:
              description: Text at which the model stops
              anyOf:
                - type: string
                - type: array
                  items:
                    type: string
            seed:
              description: Asks the provider for repeatable sampling
              type: integer
            reasoning_effort:
              description: How much a reasoning model thinks before it answers
              type: string
              enum:
                - none
                - minimal
                - low
                - medium
                - high
                - xhigh
          additionalProperties: false
        responding:
          description: The responder's own model fields and `instructions`
          type: object
          properties:
            instructions:
              description: Added to the role's own system text, a template
              type: string
            model:
              description: A configured model's name. Left out, the default model
              type: string
              minLength: 1
            temperature:
              description: Sampling temperature
              type: number
              minimum: 0
              maximum: 2
              format: double
            top_p:
              description: Nucleus sampling
              type: number
              minimum: 0
              maximum: 1
              format: double
            max_tokens:
              description: The most tokens in one answer
              type: integer
              minimum: 0
              exclusiveMinimum: true
            stop:
              description: Text at which the model stops
              anyOf:
                - type: string
                - type: array
                  items:
                    type: string
            seed:
              description: Asks the provider for repeatable sampling
              type: integer
            reasoning_effort:
              description: How much a reasoning model thinks before it answers
              type: string
              enum:
                - none
                - minimal
                - low
                - medium
                - high
                - xhigh
          additionalProperties: false
        max_steps:
          default: 10
          description: Planning rounds
          type: integer
          minimum: 1
          maximum: 100
        max_actions:
          default: 8
          description: Actions in one plan
          type: integer
          minimum: 1
          maximum: 100
        max_retries:
          default: 5
          description: New rounds after a round that failed
          type: integer
          minimum: 0
          maximum: 100
        max_task_execute_retries:
          default: 3
          description: Attempts in all at one tool call whose failure may pass, as a 503 or a timeout may
          type: integer
          minimum: 1
          maximum: 100
        max_planner_execute_retries:
          default: 16
          description: Attempts in all at one usable plan
          type: integer
          minimum: 1
          maximum: 100
        max_final_answer_execute_retries:
          default: 3
          description: Attempts in all at a response that is not empty
          type: integer
          minimum: 1
          maximum: 100
        max_result_chars:
          default: 4000
          description: A longer result is stored, and shown as a key
          type: integer
          minimum: 100
        max_part_chars:
          default: 16000
          description: "A longer result is summarised, in parts of this length: at most 8 of one result, and 32 in a run"
          type: integer
          minimum: 100
        return_direct:
          default: []
          description: Tools whose result is the answer. Such a call runs once those before it have succeeded, and those after it are dropped
          type: array
          items:
            type: string
        datapipe:
          default: []
          description: Tools whose result is stored and shown as a key
          type: array
          items:
            type: string
        dependencies:
          default: {}
          description: "`{tool: [tools that must run first]}`"
          type: object
          additionalProperties:
            type: array
            items:
              type: string
        apis:
          description: APIs, each of whose operations is a tool. An entry takes an `api` chain's `openapi`, `operations`, `base_url`, `credential`, `fixed`, `idempotent`, `retry_status` and `idempotency_header`
          type: array
          items:
            type: object
            properties:
              openapi:
                anyOf:
                  - type: object
                    additionalProperties: {}
                  - type: string
                description: The API's OpenAPI 3 or Swagger 2 document, as an object or as JSON or YAML text. A `$ref` must point into it
              operations:
                description: The document's operations to keep, each by its `operationId` or as `GET /path`
                minItems: 1
                type: array
                items:
                  type: string
              base_url:
                description: What every request lies under. By default, the origins that the docs name
                type: string
              credential:
                description: A configured credential's name
                type: string
              fixed:
                description: "`{path, query, headers, body}`, with templates: values set after the model has written. A `null` removes a parameter or a header. In a body, objects are merged and lists are replaced"
                type: object
                properties:
                  path:
                    type: object
                    additionalProperties: {}
                  query:
                    type: object
                    additionalProperties: {}
                  headers:
                    type: object
                    additionalProperties: {}
                  body:
                    type: object
                    additionalProperties: {}
                additionalProperties: false
              idempotent:
                default: false
                description: Says that making the call twice does no harm, so that it may be made again
                type: boolean
              retry_status:
                description: Statuses that say that nothing was done, so that a retry sends the call again, after `Retry-After`
                type: array
                items:
                  type: integer
                  minimum: 400
                  maximum: 599
              idempotency_header:
                description: The header for a key that is the same at every try of one call, which may then be sent again
                type: string
            required:
              - openapi
            additionalProperties: false
        mcp_servers:
          default: []
          description: MCP servers whose tools are added when the spec is stored
          type: array
          items:
            type: string
        model:
          description: A configured model's name. Left out, the default model
          type: string
          minLength: 1
        temperature:
          description: Sampling temperature
          type: number
          minimum: 0
          maximum: 2
          format: double
        top_p:
          description: Nucleus sampling
          type: number
          minimum: 0
          maximum: 1
          format: double
        max_tokens:
          description: The most tokens in one answer
          type: integer
          minimum: 0
          exclusiveMinimum: true
        stop:
          description: Text at which the model stops
          anyOf:
            - type: string
            - type: array
              items:
                type: string
        seed:
          description: Asks the provider for repeatable sampling
          type: integer
        reasoning_effort:
          description: How much a reasoning model thinks before it answers
          type: string
          enum:
            - none
            - minimal
            - low
            - medium
            - high
            - xhigh
        name:
          description: Names a step in its path and in `steps.NAME`; unique among siblings
          type: string
          minLength: 1
          maxLength: 200
        description:
          description: What it is for; pickers, planners, OpenAPI and MCP show it
          type: string
        inputs:
          description: "`{name: JSON Schema}`. One with a `default` is optional. Left out, the inputs are inferred"
          type: object
          additionalProperties: {}
        outputs:
          description: "`{name: JSON Schema}`: what it gives, validated. Left out, it is derived"
          type: object
          additionalProperties: {}
        with:
          description: Inputs to add or override before it runs, with templates
          type: object
          additionalProperties: {}
        memory:
          description: Which earlier exchanges the model calls inside it see
          type: object
          properties:
            scope:
              default: conversation
              description: Whose earlier exchanges the model calls see
              type: string
              enum:
                - conversation
                - own
                - none
            window:
              default: 10
              description: The most exchanges to show
              type: integer
              minimum: 0
              maximum: 1000
            max_tokens:
              description: Drops the oldest whole exchanges until the rest fit
              type: integer
              minimum: 0
              exclusiveMinimum: true
          additionalProperties: false
        remember:
          description: "`{name: template}` over its inputs and outputs: kept with the conversation as `run.state.NAME`. `null` forgets one"
          type: object
          additionalProperties: {}
        timeout_ms:
          description: A deadline for each try
          type: integer
          minimum: 0
          exclusiveMinimum: true
          maximum: 86400000
        max_attempts:
          default: 1
          description: Tries in all
          type: integer
          minimum: 1
          maximum: 100
        fallback:
          description: A chain to run if it fails. Needs the scope `write`
          type: object
          additionalProperties: {}
        response_mode:
          description: By default, blocking
          type: string
          enum:
            - blocking
            - streaming
            - background
        vars:
          description: Values that the caller vouches for, such as the signed-in customer
          type: object
          additionalProperties: {}
        tokens:
          description: "`{credential: token}`, for credentials with `bearer: caller`. They are kept only until the run ends"
          type: object
          additionalProperties:
            type: string
            maxLength: 16384
            pattern: ^[\x21-\x7e]+$
        user:
          description: The end user
          type: string
          minLength: 1
          maxLength: 256
          pattern: ^[^\u0000-\u001f]*$
        budget:
          allOf:
            - $ref: "#/components/schemas/Budget"
        on_disconnect:
          description: "What a hang-up does: by default cancel, and continue with an idempotency key"
          type: string
          enum:
            - cancel
            - continue
        webhook:
          allOf:
            - $ref: "#/components/schemas/Webhook"
        store:
          description: With `false`, its content is dropped once it has ended and been delivered
          type: boolean
        metadata:
          description: Strings that are echoed and searchable
          type: object
          additionalProperties:
            type: string
            maxLength: 512
      required:
        - query
      additionalProperties: false
    PendingApproval:
      type: object
      properties:
        id:
          type: string
        type:
          type: string
          description: "`approval`, or `ask` for a question to the user; more may be added"
        path:
          type: string
        message:
          type: string
        outputs:
          type: object
          additionalProperties: {}
          description: "`{name: JSON Schema}`: what the person may fill in. A `default` is the prefilled value"
      required:
        - id
        - type
        - path
        - message
        - outputs
    Problem:
      type: object
      properties:
        title:
          type: string
        status:
          type: integer
        code:
          type: string
          description: What went wrong, for programs. New codes may be added
        detail:
          type: string
          description: What went wrong, where, and what to do, for people
        errors:
          type: array
          items:
            $ref: "#/components/schemas/Fault"
        run_id:
          description: The run that failed
          type: string
        path:
          description: The path of the step that failed
          type: string
      required:
        - title
        - status
        - code
        - detail
      description: An error, as in RFC 9457
    Rebuild:
      type: object
      properties:
        status:
          type: string
          enum:
            - running
            - failed
        embedding_model:
          description: The model that the base will have
          type: string
        documents:
          type: integer
          description: How many are done
        error:
          type: object
          properties:
            code:
              type: string
            message:
              type: string
          required:
            - code
            - message
      required:
        - status
        - documents
    RebuildRequest:
      type: object
      properties:
        embedding_model:
          description: Embeds every passage again, with this model; `none` drops the vectors. Left out, the base keeps its vectors
          type: string
          minLength: 1
          maxLength: 256
      additionalProperties: false
    Reference:
      type: object
      properties:
        knowledge:
          type: string
        document:
          type: string
        content:
          type: string
        score:
          type: number
          description: From 0 to 1; about 0.3 is a weak match
          format: double
        page:
          type: integer
        metadata:
          type: object
          additionalProperties: {}
      required:
        - knowledge
        - document
        - content
        - score
    ReplayRequest:
      type: object
      properties:
        chain:
          description: The version to run. By default, the recorded run's
          type: string
          pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}(@([1-9][0-9]{0,8}|[A-Za-z][A-Za-z0-9._-]{0,63}))?$
        offline:
          description: Makes no call at all
          type: boolean
        allow_effects:
          description: Allows unsafe calls that were not recorded
          type: boolean
        tokens:
          description: "`{credential: token}`, for credentials with `bearer: caller`. They are kept only until the run ends"
          type: object
          additionalProperties:
            type: string
            maxLength: 16384
            pattern: ^[\x21-\x7e]+$
      additionalProperties: false
    ResumeRequest:
      type: object
      properties:
        approved:
          description: The decision on an approval. A question to the user needs none
          type: boolean
        outputs:
          description: What the person filled in. The reply to a question is `output`
          type: object
          additionalProperties: {}
        id:
          description: Which approval, where the run waits for several
          type: string
        tokens:
          description: Fresh tokens, in place of those that the run has
          type: object
          additionalProperties:
            type: string
            maxLength: 16384
            pattern: ^[\x21-\x7e]+$
      additionalProperties: false
    RetryRequest:
      type: object
      properties:
        budget:
          description: Replaces the batch's budget. What it has spent so far counts
          allOf:
            - $ref: "#/components/schemas/Budget"
        tokens:
          description: "`{credential: token}`, for credentials with `bearer: caller`. They are kept only until the run ends"
          type: object
          additionalProperties:
            type: string
            maxLength: 16384
            pattern: ^[\x21-\x7e]+$
      additionalProperties: false
    Run:
      type: object
      properties:
        id:
          type: string
        chain:
          description: Left out for an inline spec
          allOf:
            - $ref: "#/components/schemas/ChainVersionRef"
        status:
          type: string
          description: One of queued, running, waiting, succeeded, failed, cancelled; more may be added
        conversation_id:
          type: string
        user:
          type: string
        key_id:
          description: The id of the key that started it, or the name of a key of the settings
          type: string
        metadata:
          type: object
          additionalProperties:
            type: string
        store:
          description: Given as `false` where its content is dropped once delivered
          type: boolean
        batch_id:
          description: The batch that it is a case or a scorer of
          type: string
        replay_of:
          description: The run that this one replays
          type: string
        differences:
          description: Where a replay went otherwise than the recorded run. Empty when it matched
          type: array
          items:
            $ref: "#/components/schemas/Difference"
        text:
          description: The main output, as JSON where it is not a string. While it waits, its question to the user
          type: string
        outputs:
          type: object
          additionalProperties: {}
        finish_reason:
          description: "Given when the answer is not finished: length, content_filter, refusal, incomplete or tool_calls"
          type: string
        tool_calls:
          description: The calls of an OpenAI client's own tools that ended the run, which then has no outputs
          type: array
          items:
            $ref: "#/components/schemas/ClientToolCall"
        warnings:
          description: Model calls that were cut, filtered or refused, and files that were only partly read
          type: array
          items:
            $ref: "#/components/schemas/RunError"
        error:
          allOf:
            - $ref: "#/components/schemas/RunError"
        had_effects:
          description: It made an unsafe call, which may have had its effect
          type: boolean
        waiting_for:
          type: array
          items:
            $ref: "#/components/schemas/PendingApproval"
        usage:
          $ref: "#/components/schemas/Usage"
        feedback:
          allOf:
            - $ref: "#/components/schemas/Feedback"
        created_at:
          type: string
          format: date-time
        finished_at:
          type: string
          format: date-time
      required:
        - id
        - status
        - usage
        - created_at
    RunError:
      type: object
      properties:
        code:
          type: string
          description: A code of the error catalogue; more may be added
        message:
          type: string
        path:
          description: The path of the step that it comes from
          type: string
        retry_at:
          description: When the key's `max_cost`, which it ran into, is renewed
          type: string
          format: date-time
        needs:
          description: "What would have let it go on: a batch's `allow_effects`, or a limit such as `budget.max_tokens`"
          type: string
      required:
        - code
        - message
    RunEvent:
      type: object
      properties:
        type:
          type: string
          description: "run.started, step.started, step.finished, delta, text.reset, run.finished or run.waiting; more may be added. A stream that cannot be followed further ends with `error`, which says nothing of how the run ends: reconnect"
        run:
          allOf:
            - $ref: "#/components/schemas/Run"
        path:
          type: string
        kind:
          description: The step's type
          type: string
        status:
          type: string
          description: One of running, waiting, succeeded, failed, cancelled; more may be added
        action:
          description: In a run of `ui-messages`, the tool call that the step is
          type: object
          additionalProperties: {}
        duration_ms:
          type: number
          format: double
        error:
          description: Why the step failed, or why the stream ends
          allOf:
            - $ref: "#/components/schemas/RunError"
        text:
          description: A delta adds it to the text so far; text.reset replaces that text with it
          type: string
      required:
        - type
    RunFile:
      type: object
      properties:
        file_id:
          description: Given where it was uploaded
          type: string
        name:
          type: string
        media_type:
          type: string
          description: By the file's own signature, or else as the caller said
        bytes:
          type: integer
          description: Its size
        sha256:
          type: string
          description: The digest of its content, in hex
      required:
        - media_type
        - bytes
        - sha256
      description: A file as runs and messages show it, without its content
    RunPage:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/Run"
        next_cursor:
          type: string
      required:
        - data
    RunRequest:
      type: object
      properties:
        response_mode:
          description: By default, blocking
          type: string
          enum:
            - blocking
            - streaming
            - background
        vars:
          description: Values that the caller vouches for, such as the signed-in customer
          type: object
          additionalProperties: {}
        tokens:
          description: "`{credential: token}`, for credentials with `bearer: caller`. They are kept only until the run ends"
          type: object
          additionalProperties:
            type: string
            maxLength: 16384
            pattern: ^[\x21-\x7e]+$
        user:
          description: The end user
          type: string
          minLength: 1
          maxLength: 256
          pattern: ^[^\u0000-\u001f]*$
        budget:
          allOf:
            - $ref: "#/components/schemas/Budget"
        on_disconnect:
          description: "What a hang-up does: by default cancel, and continue with an idempotency key"
          type: string
          enum:
            - cancel
            - continue
        webhook:
          allOf:
            - $ref: "#/components/schemas/Webhook"
        store:
          description: With `false`, its content is dropped once it has ended and been delivered
          type: boolean
        metadata:
          description: Strings that are echoed and searchable
          type: object
          additionalProperties:
            type: string
            maxLength: 512
        inputs:
          type: object
          additionalProperties: {}
      additionalProperties: false
    ScoreComparison:
      type: object
      properties:
        difference:
          description: The mean of this batch's score less the baseline's
          type: number
          format: double
        low:
          description: The lower end of a 95% interval
          type: number
          format: double
        high:
          type: number
          format: double
        count:
          type: integer
          description: The cases that have a score in both
        better:
          type: integer
        worse:
          type: integer
      required:
        - count
        - better
        - worse
    ScoreSummary:
      type: object
      properties:
        mean:
          description: Left out, with its interval, while no case has a score
          type: number
          format: double
        low:
          description: The lower end of a 95% interval
          type: number
          format: double
        high:
          type: number
          format: double
        count:
          type: integer
          description: The cases that have a score
        errors:
          type: integer
          description: The cases on which the scorer failed
      required:
        - count
        - errors
    SearchRequest:
      type: object
      properties:
        query:
          type: string
        top_k:
          default: 5
          description: The most passages to give
          type: integer
          minimum: 1
          maximum: 100
        score_threshold:
          description: The least score that a passage needs
          type: number
          minimum: 0
          maximum: 1
          format: double
        filter:
          description: "`{key: value or list}` over the documents' metadata"
          type: object
          additionalProperties: {}
      required:
        - query
      additionalProperties: false
    SearchResults:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/Reference"
      required:
        - data
    Spec:
      type: object
      additionalProperties: {}
      description: A chain. Its JSON Schema is at /schema.json
    Split:
      type: object
      properties:
        training:
          type: integer
        validation:
          type: integer
        held_out:
          type: integer
      required:
        - training
        - validation
        - held_out
    Step:
      type: object
      properties:
        path:
          type: string
        type:
          type: string
        pointer:
          description: Its JSON Pointer in the run's spec; left out inside a `ref`
          type: string
        status:
          type: string
          description: One of running, waiting, succeeded, failed, cancelled; more may be added
        inputs:
          type: object
          additionalProperties: {}
        outputs:
          type: object
          additionalProperties: {}
        error:
          allOf:
            - $ref: "#/components/schemas/RunError"
        calls:
          type: array
          items:
            $ref: "#/components/schemas/Call"
        started_at:
          type: string
          format: date-time
        duration_ms:
          type: number
          format: double
      required:
        - path
        - type
        - status
        - inputs
        - calls
        - started_at
    StepPage:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/Step"
        next_cursor:
          type: string
      required:
        - data
    StoredDataset:
      type: object
      properties:
        name:
          type: string
        version:
          type: integer
        cases:
          type: integer
          description: How many it holds
        created_at:
          type: string
          format: date-time
        warnings:
          description: What may have been misread, or was left out
          type: array
          items:
            type: string
      required:
        - name
        - version
        - cases
        - created_at
    Trial:
      type: object
      properties:
        method:
          description: examples or instructions. The first trial, of the original, has none
          type: string
        path:
          description: The step that was changed
          type: string
        change:
          type: string
          description: What was tried, in a few words
        parent:
          description: The index of the trial that it builds on
          type: integer
        outcome:
          type: string
          description: chosen (the best so far), scored, dropped (it fell behind, or the budget ran out) or invalid
        score:
          description: Its mean on the validation cases that it ran
          type: number
          format: double
        cases:
          type: integer
          description: How many those are
      required:
        - change
        - outcome
        - cases
    Turn:
      type: object
      properties:
        role:
          type: string
          enum:
            - user
            - assistant
        content:
          type: string
      required:
        - role
        - content
    UiMessage:
      type: object
      properties:
        id:
          type: string
          minLength: 1
          maxLength: 256
          pattern: ^[^\u0000-\u001f]*$
        role:
          type: string
        parts:
          type: array
          items:
            $ref: "#/components/schemas/UiMessagePart"
      required:
        - role
        - parts
    UiMessageChunk:
      type: object
      properties:
        type:
          type: string
      required:
        - type
      additionalProperties: {}
      description: An event of the AI SDK's UI message stream
    UiMessagePart:
      type: object
      properties:
        type:
          type: string
          description: Of the last message, `text` and `file` are read
        text:
          type: string
        url:
          description: "A file's content, as a data: URL"
          type: string
        mediaType:
          type: string
        filename:
          type: string
        toolCallId:
          type: string
      required:
        - type
    UiMessagesRequest:
      type: object
      properties:
        id:
          type: string
          minLength: 1
          maxLength: 256
          pattern: ^[^\u0000-\u001f]*$
          description: The chat's id, which is the conversation
        messages:
          description: "Only the last is read: the history is the conversation's"
          type: array
          items:
            $ref: "#/components/schemas/UiMessage"
        message:
          description: Stands in for `messages`
          allOf:
            - $ref: "#/components/schemas/UiMessage"
        trigger:
          description: "`regenerate-message` asks for a new answer to the last message"
          type: string
        inputs:
          description: The chain's other inputs
          type: object
          additionalProperties: {}
        user:
          description: The end user
          type: string
          minLength: 1
          maxLength: 256
          pattern: ^[^\u0000-\u001f]*$
        vars:
          description: Values that the caller vouches for, such as the signed-in customer
          type: object
          additionalProperties: {}
        tokens:
          description: "`{credential: token}`, for credentials with `bearer: caller`. They are kept only until the run ends"
          type: object
          additionalProperties:
            type: string
            maxLength: 16384
            pattern: ^[\x21-\x7e]+$
        budget:
          allOf:
            - $ref: "#/components/schemas/Budget"
        metadata:
          description: Strings that are echoed and searchable
          type: object
          additionalProperties:
            type: string
            maxLength: 512
        store:
          description: With `false`, its content is dropped once it has ended and been delivered
          type: boolean
      required:
        - id
      description: What the AI SDK's `useChat` sends. Other fields are ignored
    UploadedFile:
      type: object
      properties:
        id:
          type: string
        name:
          type: string
        media_type:
          type: string
          description: By the file's own signature, or else as the caller said
        bytes:
          type: integer
          description: Its size
        sha256:
          type: string
          description: The digest of its content, in hex
        user:
          type: string
      required:
        - id
        - media_type
        - bytes
        - sha256
    Usage:
      type: object
      properties:
        model_calls:
          type: integer
        input_tokens:
          description: Left out where no provider said
          type: integer
        cached_input_tokens:
          description: The part of `input_tokens` that came from a provider's cache
          type: integer
        output_tokens:
          type: integer
        reasoning_tokens:
          description: The part of `output_tokens` that was spent on reasoning
          type: integer
        cost:
          description: Left out where no model that was called has a price
          type: number
          format: double
      required:
        - model_calls
    UsageReport:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/UsageRow"
        batches:
          type: array
          items:
            $ref: "#/components/schemas/UsageRow"
          description: The same for the runs of batches, which are not in `data`
        since:
          description: The first day that is counted, where the query has `since`
          type: string
        until:
          description: The first day that is not counted, where the query has `until`
          type: string
        next_cursor:
          description: Only a report by user or by key has pages
          type: string
      required:
        - data
        - batches
    UsageRow:
      type: object
      properties:
        day:
          description: The day on which the runs were created, in UTC
          type: string
        chain:
          description: Left out for inline specs
          type: string
        version:
          type: integer
        model:
          description: Left out for runs that called none
          type: string
        user:
          description: Left out for runs with no user, or with one who has been erased
          type: string
        key:
          type: string
        runs:
          type: integer
          format: int64
          description: Those that have ended or have waited. A run that called two models is in the row of each
        failed:
          type: integer
          format: int64
          description: A cancelled run has not failed
        model_calls:
          type: integer
          format: int64
          description: Calls that were answered from a record are not among them
        input_tokens:
          type: integer
          format: int64
          description: As far as providers said
        output_tokens:
          type: integer
          format: int64
          description: As far as providers said
        cost:
          description: Left out where no model that was called has a price
          type: number
          format: double
        p50_ms:
          description: The median time that a run executed for, to within 2%
          type: integer
        p95_ms:
          type: integer
        score:
          description: The mean of the runs' feedback
          type: number
          format: double
        scored:
          type: integer
          format: int64
          description: The runs that have feedback
      required:
        - runs
        - failed
        - model_calls
        - input_tokens
        - output_tokens
        - scored
    Webhook:
      type: object
      properties:
        url:
          type: string
          maxLength: 2048
          format: uri
        credential:
          description: A configured credential to send along
          type: string
      required:
        - url
      additionalProperties: false
    WebhookSecret:
      type: object
      properties:
        secret:
          type: string
          description: "`whsec_…`, as a Standard Webhooks library takes it"
      required:
        - secret
paths:
  /healthz:
    get:
      operationId: getHealth
      summary: Tell whether the process is alive
      tags:
        - service
      security: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Health"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /readyz:
    get:
      operationId: getReadiness
      summary: Tell whether the service can take work
      tags:
        - service
      security: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Health"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /metrics:
    get:
      operationId: getMetrics
      summary: Read this process's metrics, in Prometheus's text format
      tags:
        - service
      description: A key that is bound to a namespace is not shown the series of any other.
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      responses:
        "200":
          description: OK
          content:
            text/plain:
              schema:
                type: string
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/caller:
    get:
      operationId: getCaller
      summary: Get the namespace and the scopes of the key that asks
      tags:
        - service
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Caller"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/chains/{ref}:
    put:
      operationId: putChain
      summary: Check a chain and store it as a new version
      tags:
        - chains
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Spec"
            example:
              type: transform
              description: Greets
              output:
                output: Hello, {{ input }}!
          application/yaml:
            schema:
              $ref: "#/components/schemas/Spec"
            example: |-
              {
                "type": "transform",
                "description": "Greets",
                "output": {
                  "output": "Hello, {{ input }}!"
                }
              }
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: path
          name: ref
          required: true
          description: The chain's name
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
        - schema:
            type: string
          in: header
          name: if-match
          required: false
          description: "Stores it only if this is the latest version: its `ETag`, such as `\"3\"`"
        - schema:
            type: string
          in: header
          name: if-none-match
          required: false
          description: "`*` stores it only if there is no such chain"
      security:
        - bearer: []
      x-scope: write
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Chain"
        "201":
          description: Created
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Chain"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: getChain
      summary: Get a version of a chain
      tags:
        - chains
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}(@([1-9][0-9]{0,8}|[A-Za-z][A-Za-z0-9._-]{0,63}))?$
          in: path
          name: ref
          required: true
          description: "`name`, `name@3` or `name@alias`"
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Chain"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: deleteChain
      summary: Delete a chain
      tags:
        - chains
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: path
          name: ref
          required: true
          description: The chain's name
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: write
      responses:
        "204":
          description: No Content
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/chains:
    get:
      operationId: listChains
      summary: List each chain's latest version
      tags:
        - chains
      description: "`search` looks in names and descriptions."
      parameters:
        - schema:
            default: 100
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: The most items to give. A page of large items has fewer, so go by `next_cursor`
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before
        - schema:
            type: string
            maxLength: 200
          in: query
          name: search
          required: false
          description: Words that an item must all contain, in any case
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ChainPage"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/chains/{ref}/versions:
    get:
      operationId: listChainVersions
      summary: List a chain's versions
      tags:
        - chains
      parameters:
        - schema:
            default: 100
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: The most items to give. A page of large items has fewer, so go by `next_cursor`
        - schema:
            type: string
            pattern: ^\d{1,9}$
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: path
          name: ref
          required: true
          description: The chain's name
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ChainPage"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/chains/{ref}/aliases/{alias}:
    put:
      operationId: putAlias
      summary: Point an alias at a version, and some of its runs at a canary
      tags:
        - chains
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/AliasRequest"
            example:
              version: 1
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: path
          name: ref
          required: true
          description: The chain's name
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z][A-Za-z0-9._-]{0,63}$
          in: path
          name: alias
          required: true
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: write
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Alias"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: deleteAlias
      summary: Delete an alias
      tags:
        - chains
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: path
          name: ref
          required: true
          description: The chain's name
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z][A-Za-z0-9._-]{0,63}$
          in: path
          name: alias
          required: true
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: write
      responses:
        "204":
          description: No Content
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/check:
    post:
      operationId: checkChain
      summary: Check a chain without storing it
      tags:
        - chains
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Spec"
            example:
              type: transform
              description: Greets
              output:
                output: Hello, {{ input }}!
          application/yaml:
            schema:
              $ref: "#/components/schemas/Spec"
            example: |-
              {
                "type": "transform",
                "description": "Greets",
                "output": {
                  "output": "Hello, {{ input }}!"
                }
              }
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/CheckResult"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /schema.json:
    get:
      operationId: getSpecSchema
      summary: Get the JSON Schema of specs, for editors
      tags:
        - chains
      security: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                additionalProperties: {}
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/chains/{ref}/openapi.json:
    get:
      operationId: getChainOpenapi
      summary: Get an OpenAPI document for this chain alone, with its inputs and outputs typed
      tags:
        - chains
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}(@([1-9][0-9]{0,8}|[A-Za-z][A-Za-z0-9._-]{0,63}))?$
          in: path
          name: ref
          required: true
          description: "`name`, `name@3` or `name@alias`"
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                additionalProperties: {}
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/chains/{ref}/runs:
    post:
      operationId: runChain
      summary: Run a stored chain
      tags:
        - runs
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/RunRequest"
            example:
              inputs:
                input: Ada
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}(@([1-9][0-9]{0,8}|[A-Za-z][A-Za-z0-9._-]{0,63}))?$
          in: path
          name: ref
          required: true
          description: "`name`, `name@3` or `name@alias`"
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: header
          name: idempotency-key
          required: false
          description: For 24 hours, a repeat of the request gets the first run
      security:
        - bearer: []
      x-scope: run
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Run"
            text/event-stream:
              schema:
                $ref: "#/components/schemas/RunEvent"
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Run"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/chains/{ref}/chat:
    post:
      operationId: chat
      summary: Send a message to a stored chain
      tags:
        - runs
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ChatRequest"
            example:
              message: Ada
              conversation_id: example
              user: example
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}(@([1-9][0-9]{0,8}|[A-Za-z][A-Za-z0-9._-]{0,63}))?$
          in: path
          name: ref
          required: true
          description: "`name`, `name@3` or `name@alias`"
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: header
          name: idempotency-key
          required: false
          description: For 24 hours, a repeat of the request gets the first run
      security:
        - bearer: []
      x-scope: run
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Run"
            text/event-stream:
              schema:
                $ref: "#/components/schemas/RunEvent"
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Run"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/runs:
    post:
      operationId: runInline
      summary: Run a spec without storing it
      tags:
        - runs
      description: Needs the scope `write` as well, since a spec can do whatever a stored one can.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/InlineRunRequest"
            example:
              chain:
                type: transform
                description: Greets
                output:
                  output: Hello, {{ input }}!
              inputs:
                input: Ada
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: header
          name: idempotency-key
          required: false
          description: For 24 hours, a repeat of the request gets the first run
      security:
        - bearer: []
      x-scope: run
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Run"
            text/event-stream:
              schema:
                $ref: "#/components/schemas/RunEvent"
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Run"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: listRuns
      summary: List runs
      tags:
        - runs
      parameters:
        - schema:
            default: 100
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: The most items to give. A page of large items has fewer, so go by `next_cursor`
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before
        - schema:
            type: string
            enum:
              - queued
              - running
              - waiting
              - succeeded
              - failed
              - cancelled
          in: query
          name: status
          required: false
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}(@([1-9][0-9]{0,8}|[A-Za-z][A-Za-z0-9._-]{0,63}))?$
          in: query
          name: chain
          required: false
          description: A chain's name, or `name@version`
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: query
          name: user
          required: false
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: query
          name: conversation_id
          required: false
        - schema:
            type: string
            format: date-time
          in: query
          name: since
          required: false
          description: Created at or after this time
        - schema:
            type: string
            format: date-time
          in: query
          name: until
          required: false
          description: Created before this time
        - schema:
            type: number
            minimum: 0
            maximum: 1
            format: double
          in: query
          name: max_score
          required: false
          description: Only those whose feedback has this score or a lower one
        - schema:
            type: array
            items:
              type: string
          in: query
          name: metadata
          required: false
          description: "`key:value`, once for each pair that must match. `metadata.key=value` means the same"
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/RunPage"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/orchestrate:
    post:
      operationId: orchestrate
      summary: Answer a question by planning and running tools
      tags:
        - runs
      description: With `tools`, `apis`, `mcp_servers` or a `fallback` it needs the scope `write` as well.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/OrchestrateRequest"
            example:
              query: Greet Ada.
              available_tasks:
                - example
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: header
          name: idempotency-key
          required: false
          description: For 24 hours, a repeat of the request gets the first run
      security:
        - bearer: []
      x-scope: run
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Run"
            text/event-stream:
              schema:
                $ref: "#/components/schemas/RunEvent"
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Run"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/runs/{id}:
    get:
      operationId: getRun
      summary: Get a run
      tags:
        - runs
      parameters:
        - schema:
            type: integer
            minimum: 0
            maximum: 600000
          in: query
          name: wait_ms
          required: false
          description: Holds the answer until it ends or waits
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Run"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: deleteRun
      summary: Delete a run and its trace, cancelling it if need be
      tags:
        - runs
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: write
      responses:
        "204":
          description: No Content
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/runs/{id}/steps:
    get:
      operationId: listRunSteps
      summary: Get a run's trace
      tags:
        - runs
      parameters:
        - schema:
            default: 100
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: The most items to give. A page of large items has fewer, so go by `next_cursor`
        - schema:
            type: string
            pattern: ^\d{1,9}$
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/StepPage"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/runs/{id}/events:
    get:
      operationId: streamRunEvents
      summary: Stream a run's events
      tags:
        - runs
      description: With the `Last-Event-ID` of the last event that there is, the answer is 204.
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
        - schema:
            type: string
          in: header
          name: last-event-id
          required: false
          description: The `id` of the last event that was received
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            text/event-stream:
              schema:
                $ref: "#/components/schemas/RunEvent"
        "204":
          description: No Content
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/runs/{id}/request:
    get:
      operationId: getRunRequest
      summary: Get what a run was asked
      tags:
        - runs
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/AskedRun"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/runs/{id}/cancel:
    post:
      operationId: cancelRun
      summary: Cancel a run
      tags:
        - runs
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: run
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Run"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/runs/{id}/resume:
    post:
      operationId: resumeRun
      summary: Answer an approval, or a question to the user
      tags:
        - runs
      description: An approval needs the scope `approve`, and a question only `run`.
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ResumeRequest"
            example:
              approved: true
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Run"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/runs/{id}/feedback:
    post:
      operationId: giveFeedback
      summary: Say how good a run's answer was
      tags:
        - runs
      description: It takes the place of any earlier feedback on the run. A user's key replaces only that user's.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/FeedbackRequest"
            example:
              score: 1
              comment: Just right
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: run
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Feedback"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/runs/{id}/replay:
    post:
      operationId: replayRun
      summary: Run a recorded run again, paying only for what changed
      tags:
        - runs
      description: Needs the scope `read` as well, since its answer comes from the recorded run.
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ReplayRequest"
            example:
              offline: true
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: header
          name: idempotency-key
          required: false
          description: For 24 hours, a repeat of the request gets the first run
      security:
        - bearer: []
      x-scope: run
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Run"
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Run"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/keys:
    post:
      operationId: createKey
      summary: Make a key
      tags:
        - keys
      description: It never has more than the key that makes it, and takes on that key's restrictions.
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/KeyRequest"
            example:
              name: example
              scopes:
                - run
              chains:
                - example
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: keys
      responses:
        "201":
          description: Created
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/NewKey"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: listKeys
      summary: List the keys that were made at run time
      tags:
        - keys
      parameters:
        - schema:
            default: 100
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: The most items to give. A page of large items has fewer, so go by `next_cursor`
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: query
          name: user
          required: false
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: keys
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/KeyPage"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/keys/{id}:
    get:
      operationId: getKey
      summary: Describe a key
      tags:
        - keys
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: keys
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Key"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: revokeKey
      summary: Revoke a key and those that it made, on every replica
      tags:
        - keys
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: keys
      responses:
        "204":
          description: No Content
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/usage:
    get:
      operationId: getUsage
      summary: "Add up the runs: their number, tokens, cost, time and score"
      tags:
        - runs
      parameters:
        - schema:
            type: string
          in: query
          name: group_by
          required: false
          description: Any of day, chain, version, model, user, key, with commas between them. With none, there is one row
        - schema:
            type: string
          in: query
          name: since
          required: false
          description: From this day, in UTC. A time stands for its whole day
        - schema:
            type: string
          in: query
          name: until
          required: false
          description: Before this day. A time after midnight takes in the rest of its day
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: query
          name: chain
          required: false
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: query
          name: user
          required: false
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: query
          name: key
          required: false
          description: A run's `key_id`
        - schema:
            type: string
            pattern: ^[\w-]{1,1400}$
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/UsageReport"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/webhook-secret:
    get:
      operationId: getWebhookSecret
      summary: Get the secret that signs this namespace's webhooks
      tags:
        - runs
      description: It is made on first use. Where the operator has set one for the whole service, this is 409.
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: write
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/WebhookSecret"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/conversations:
    get:
      operationId: listConversations
      summary: List conversations
      tags:
        - conversations
      parameters:
        - schema:
            default: 100
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: The most items to give. A page of large items has fewer, so go by `next_cursor`
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before
        - schema:
            type: string
            maxLength: 200
          in: query
          name: search
          required: false
          description: Words that an item must all contain, in any case
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: query
          name: user
          required: false
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: query
          name: chain
          required: false
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ConversationPage"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/conversations/{id}:
    get:
      operationId: getConversation
      summary: Get a conversation
      tags:
        - conversations
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: query
          name: user
          required: false
          description: Given, a conversation of any other user is not found
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Conversation"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: deleteConversation
      summary: Delete a conversation and its runs
      tags:
        - conversations
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: query
          name: user
          required: false
          description: Given, a conversation of any other user is not found
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: write
      responses:
        "204":
          description: No Content
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/conversations/{id}/messages:
    get:
      operationId: listMessages
      summary: List a conversation's messages, oldest first
      tags:
        - conversations
      parameters:
        - schema:
            default: 100
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: The most items to give. A page of large items has fewer, so go by `next_cursor`
        - schema:
            type: string
            pattern: ^\d{1,9}$
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: query
          name: user
          required: false
          description: Given, a conversation of any other user is not found
        - schema:
            type: string
            enum:
              - unanswered
          in: query
          name: include
          required: false
          description: Adds the user's messages whose runs are unfinished or failed
        - schema:
            type: string
            minLength: 1
            maxLength: 200
          in: query
          name: step
          required: false
          description: Gives that step's own memory
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/MessagePage"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/users/{user}:
    delete:
      operationId: eraseUser
      summary: Erase a user's keys, conversations, runs and traces
      tags:
        - conversations
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: user
          required: true
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: write
      responses:
        "204":
          description: No Content
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/files:
    post:
      operationId: uploadFile
      summary: Upload a file, for runs and messages to name by its id
      tags:
        - files
      description: The body is the file itself, or a multipart form with one file and the query's fields.
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                file:
                  type: string
                  format: binary
              required:
                - file
          application/octet-stream:
            schema:
              type: string
              format: binary
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: query
          name: name
          required: false
          description: The file's name, which the model is shown
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: query
          name: user
          required: false
          description: The end user whose file it is, and with whom it is erased
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: run
      responses:
        "201":
          description: Created
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/UploadedFile"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/files/{id}:
    get:
      operationId: getFile
      summary: Describe a file
      tags:
        - files
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: query
          name: user
          required: false
          description: Given, a file of any other user is not found
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/UploadedFile"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: deleteFile
      summary: Delete a file
      tags:
        - files
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: query
          name: user
          required: false
          description: Given, a file of any other user is not found
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: write
      responses:
        "204":
          description: No Content
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/files/{id}/content:
    get:
      operationId: getFileContent
      summary: Download a file
      tags:
        - files
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: query
          name: user
          required: false
          description: Given, a file of any other user is not found
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
            "*/*":
              schema:
                type: string
                format: binary
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/knowledge:
    get:
      operationId: listKnowledgeBases
      summary: List the knowledge bases
      tags:
        - knowledge
      parameters:
        - schema:
            default: 100
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: The most items to give. A page of large items has fewer, so go by `next_cursor`
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/KnowledgeBasePage"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/knowledge/{name}:
    put:
      operationId: putKnowledgeBase
      summary: Create a knowledge base, or change its settings
      tags:
        - knowledge
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/KnowledgeSettings"
            example: {}
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: path
          name: name
          required: true
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: write
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/KnowledgeBase"
        "201":
          description: Created
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/KnowledgeBase"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: getKnowledgeBase
      summary: Get a knowledge base
      tags:
        - knowledge
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: path
          name: name
          required: true
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/KnowledgeBase"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: deleteKnowledgeBase
      summary: Delete a knowledge base and its documents
      tags:
        - knowledge
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: path
          name: name
          required: true
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: write
      responses:
        "204":
          description: No Content
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/knowledge/{name}/rebuild:
    post:
      operationId: rebuildKnowledgeBase
      summary: Index a knowledge base's passages again, or with another embedding model
      tags:
        - knowledge
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/RebuildRequest"
            example: {}
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: path
          name: name
          required: true
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: write
      responses:
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/KnowledgeBase"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: cancelRebuild
      summary: Cancel a knowledge base's rebuild, if one is under way
      tags:
        - knowledge
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: path
          name: name
          required: true
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: write
      responses:
        "204":
          description: No Content
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/knowledge/{name}/documents:
    get:
      operationId: listDocuments
      summary: List a knowledge base's documents
      tags:
        - knowledge
      parameters:
        - schema:
            default: 100
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: The most items to give. A page of large items has fewer, so go by `next_cursor`
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: path
          name: name
          required: true
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/KnowledgeDocumentPage"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/knowledge/{name}/documents/{id}:
    put:
      operationId: putDocument
      summary: Store a document, in place of any with its id
      tags:
        - knowledge
      description: "The body is the file, or a form with it: text, Markdown, HTML, PDF, DOCX, XLSX, PPTX, CSV, JSON or e-mail, with its own Content-Type or a generic one."
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                file:
                  type: string
                  format: binary
              required:
                - file
          application/octet-stream:
            schema:
              type: string
              format: binary
      parameters:
        - schema:
            type: string
          in: query
          name: metadata
          required: false
          description: A JSON object that searches can filter by
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: path
          name: name
          required: true
          example: example
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
          description: Your own name for it, such as its file name
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: write
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/KnowledgeDocument"
        "201":
          description: Created
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/KnowledgeDocument"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: getDocument
      summary: Describe a document
      tags:
        - knowledge
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: path
          name: name
          required: true
          example: example
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
          description: Your own name for it, such as its file name
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/KnowledgeDocument"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: deleteDocument
      summary: Delete a document
      tags:
        - knowledge
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: path
          name: name
          required: true
          example: example
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
          description: Your own name for it, such as its file name
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: write
      responses:
        "204":
          description: No Content
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/knowledge/{name}/search:
    post:
      operationId: searchKnowledge
      summary: Search a knowledge base
      tags:
        - knowledge
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/SearchRequest"
            example:
              query: How long do returns take?
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: path
          name: name
          required: true
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SearchResults"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/datasets:
    get:
      operationId: listDatasets
      summary: List the data sets
      tags:
        - evaluation
      parameters:
        - schema:
            default: 100
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: The most items to give. A page of large items has fewer, so go by `next_cursor`
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DatasetPage"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/datasets/{ref}:
    put:
      operationId: putDataset
      summary: Store a version of a data set
      tags:
        - evaluation
      description: "The body is the file, or a form with it: JSON Lines, a JSON list, CSV or XLSX. With a bad row, nothing is stored."
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                file:
                  type: string
                  format: binary
              required:
                - file
          application/octet-stream:
            schema:
              type: string
              format: binary
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: path
          name: ref
          required: true
          description: The data set's name
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: write
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/StoredDataset"
        "201":
          description: Created
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/StoredDataset"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: getDataset
      summary: Describe a data set
      tags:
        - evaluation
      parameters:
        - schema:
            type: string
          in: path
          name: ref
          required: true
          description: The data set's name, or `name@version`
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Dataset"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: deleteDataset
      summary: Delete a data set, with all of its versions
      tags:
        - evaluation
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: path
          name: ref
          required: true
          description: The data set's name
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: write
      responses:
        "204":
          description: No Content
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/datasets/{ref}/cases:
    get:
      operationId: listCases
      summary: List a data set's cases
      tags:
        - evaluation
      parameters:
        - schema:
            default: 100
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: The most items to give. A page of large items has fewer, so go by `next_cursor`
        - schema:
            type: string
            pattern: ^\d{1,9}$
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before
        - schema:
            type: string
          in: path
          name: ref
          required: true
          description: The data set's name, or `name@version`
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/CasePage"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    post:
      operationId: addCases
      summary: Add cases to a data set, as a new version
      tags:
        - evaluation
      description: The body is one case, or several in any form that a data set takes. `{run_id, expected?}` makes a case from a run, so this needs the scope `read` as well.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: array
              items:
                type: object
                additionalProperties: {}
            example:
              - inputs:
                  input: Ada
                expected: Hello, Ada!
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: path
          name: ref
          required: true
          description: The data set's name
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: write
      responses:
        "201":
          description: Created
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/StoredDataset"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/batches:
    post:
      operationId: startBatch
      summary: Run a chain on many cases, and score it
      tags:
        - evaluation
      description: Needs the scope `write` as well for an inline spec or `replace`, and `read` for a `dataset` or a `baseline`.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/BatchRequest"
            example:
              chain: example
              dataset: example
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: header
          name: idempotency-key
          required: false
          description: For 24 hours, a repeat of the request gets the first run
      security:
        - bearer: []
      x-scope: run
      responses:
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Batch"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: listBatches
      summary: List batches
      tags:
        - evaluation
      parameters:
        - schema:
            default: 100
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: The most items to give. A page of large items has fewer, so go by `next_cursor`
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/BatchPage"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/batches/{id}:
    get:
      operationId: getBatch
      summary: Get a batch, with its progress and its scores
      tags:
        - evaluation
      parameters:
        - schema:
            type: integer
            minimum: 0
            maximum: 600000
          in: query
          name: wait_ms
          required: false
          description: Holds the answer until it ends or waits
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Batch"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: deleteBatch
      summary: Delete a batch and its runs, cancelling it if need be
      tags:
        - evaluation
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: write
      responses:
        "204":
          description: No Content
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/batches/{id}/results:
    get:
      operationId: listBatchResults
      summary: Get each case's result
      tags:
        - evaluation
      parameters:
        - schema:
            default: 100
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: The most items to give. A page of large items has fewer, so go by `next_cursor`
        - schema:
            type: string
            pattern: ^\d{1,9}$
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before
        - schema:
            default: json
            type: string
            enum:
              - json
              - jsonl
              - csv
          in: query
          name: format
          required: false
          description: "`jsonl` and `csv` give all results, not a page"
        - schema:
            type: string
            enum:
              - "true"
              - "false"
          in: query
          name: worse
          required: false
          description: Keeps the cases with a score below the baseline's. With `against` it thins each page, which may leave it empty
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: query
          name: against
          required: false
          description: Another batch, to pair the cases of a page with as a baseline's are
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/CaseResultPage"
            application/x-ndjson:
              schema:
                type: string
            text/csv:
              schema:
                type: string
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/batches/{id}/cancel:
    post:
      operationId: cancelBatch
      summary: Cancel a batch
      tags:
        - evaluation
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: run
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Batch"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/batches/{id}/retry:
    post:
      operationId: retryBatch
      summary: Run a batch's failed and unfinished cases again
      tags:
        - evaluation
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/RetryRequest"
            example: {}
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: run
      responses:
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Batch"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/optimizations:
    post:
      operationId: startOptimization
      summary: Search for better examples and instructions for a chain
      tags:
        - evaluation
      description: Needs the scopes `read` and `write` as well, since it reads a data set and runs changed specs.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/OptimizationRequest"
            example:
              chain:
                type: llm
              dataset: example
              budget:
                max_model_calls: 20
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: header
          name: idempotency-key
          required: false
          description: For 24 hours, a repeat of the request gets the first run
      security:
        - bearer: []
      x-scope: run
      responses:
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Optimization"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: listOptimizations
      summary: List optimizations
      tags:
        - evaluation
      parameters:
        - schema:
            default: 100
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: The most items to give. A page of large items has fewer, so go by `next_cursor`
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: query
          name: cursor
          required: false
          description: The `next_cursor` of the page before
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/OptimizationPage"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/optimizations/{id}:
    get:
      operationId: getOptimization
      summary: Get an optimization, with its trials and its result
      tags:
        - evaluation
      parameters:
        - schema:
            type: integer
            minimum: 0
            maximum: 600000
          in: query
          name: wait_ms
          required: false
          description: Holds the answer until it ends or waits
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: read
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Optimization"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: deleteOptimization
      summary: Delete an optimization with its batches and their runs, cancelling it if need be
      tags:
        - evaluation
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: write
      responses:
        "204":
          description: No Content
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/optimizations/{id}/cancel:
    post:
      operationId: cancelOptimization
      summary: Cancel an optimization
      tags:
        - evaluation
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: path
          name: id
          required: true
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: run
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Optimization"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/models:
    get:
      operationId: listModels
      summary: List the chains as OpenAI models
      tags:
        - openai
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: run
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/OpenAiModelList"
        default:
          description: An error
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/OpenAiError"
  /v1/models/{id}:
    get:
      operationId: getModel
      summary: Get a chain as an OpenAI model
      tags:
        - openai
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
          description: "A chain: `name`, `name@version` or `name@alias`"
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: run
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/OpenAiModel"
        default:
          description: An error
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/OpenAiError"
  /v1/chat/completions:
    post:
      operationId: createChatCompletion
      summary: Run a chain as an OpenAI chat completion
      tags:
        - openai
      description: "No conversation is kept: the earlier messages are the history."
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/OpenAiCompletionRequest"
            example:
              model: example
              messages:
                - role: user
                  content: Ada
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: header
          name: idempotency-key
          required: false
          description: For 24 hours, a repeat of the request gets the first run
      security:
        - bearer: []
      x-scope: run
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/OpenAiCompletion"
            text/event-stream:
              schema:
                $ref: "#/components/schemas/OpenAiCompletionChunk"
        default:
          description: An error
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/OpenAiError"
  /v1/responses:
    post:
      operationId: createResponse
      summary: Run a chain as an OpenAI response
      tags:
        - openai
      description: "No conversation is kept: the earlier items are the history."
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/OpenAiResponseRequest"
            example:
              model: example
              input: Ada
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: header
          name: idempotency-key
          required: false
          description: For 24 hours, a repeat of the request gets the first run
      security:
        - bearer: []
      x-scope: run
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/OpenAiResponse"
            text/event-stream:
              schema:
                $ref: "#/components/schemas/OpenAiResponseEvent"
        default:
          description: An error
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/OpenAiError"
  /v1/chains/{ref}/ui-messages:
    post:
      operationId: sendUiMessage
      summary: Send a message as the AI SDK's useChat does
      tags:
        - runs
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/UiMessagesRequest"
            example:
              id: example-page
              messages:
                - role: user
                  parts:
                    - type: text
                      text: Ada
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}(@([1-9][0-9]{0,8}|[A-Za-z][A-Za-z0-9._-]{0,63}))?$
          in: path
          name: ref
          required: true
          description: "`name`, `name@3` or `name@alias`"
          example: example
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: run
      responses:
        "200":
          description: OK
          content:
            text/event-stream:
              schema:
                $ref: "#/components/schemas/UiMessageChunk"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /chat:
    post:
      operationId: arcadiaChat
      summary: Send a message as Arcadia's clients do
      tags:
        - arcadia
      description: The body is JSON, whatever its Content-Type.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ArcadiaChatRequest"
            example:
              query: Ada
              app_name: example
              response_mode: blocking
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
        - schema:
            type: string
            minLength: 1
            maxLength: 256
            pattern: ^[^\u0000-\u001f]*$
          in: header
          name: idempotency-key
          required: false
          description: For 24 hours, a repeat of the request gets the first run
      security:
        - bearer: []
      x-scope: run
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ArcadiaMessage"
            text/event-stream:
              schema:
                $ref: "#/components/schemas/ArcadiaMessage"
        default:
          description: An error
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ArcadiaError"
  /chat/conversations/file:
    post:
      operationId: arcadiaUploadFile
      summary: Add a file to a conversation as Arcadia's clients do
      tags:
        - arcadia
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                app_name:
                  type: string
                  pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}(@([1-9][0-9]{0,8}|[A-Za-z][A-Za-z0-9._-]{0,63}))?$
                  description: The chain
                app_namespace:
                  type: string
                conversation_id:
                  description: Left out or empty, the reply gives a new one
                  type: string
                  minLength: 1
                  maxLength: 256
                  pattern: ^[^\u0000-\u001f]*$
                file:
                  type: string
                  format: binary
              required:
                - app_name
                - file
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: run
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ArcadiaMessage"
        default:
          description: An error
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ArcadiaError"
  /v1/imports/arcadia:
    post:
      operationId: importArcadia
      summary: Import Arcadia's manifests as chains
      tags:
        - arcadia
      description: Stores each Application, and each chain object that no Application uses, under its name and namespace. The objects are remembered, so a later import may refer to them. One that is refused stores nothing.
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                file:
                  type: string
                  format: binary
              required:
                - file
          application/octet-stream:
            schema:
              type: string
              format: binary
          application/yaml:
            schema:
              type: string
              format: binary
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: write
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ArcadiaImport"
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /mcp:
    post:
      operationId: mcp
      summary: List and call the chains as MCP tools
      tags:
        - mcp
      description: Streamable HTTP, for an MCP client.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/McpMessage"
            example:
              jsonrpc: "2.0"
              id: 1
              method: tools/list
      parameters:
        - schema:
            type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$
          in: header
          name: namespace
          required: false
          description: The namespace to act in, for a key that is not bound to one
      security:
        - bearer: []
      x-scope: run
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/McpMessage"
            text/event-stream:
              schema:
                $ref: "#/components/schemas/McpMessage"
        default:
          description: An error
          content:
            application/json:
              schema:
                type: object
                properties: {}
                additionalProperties: {}
                description: An error in this protocol's own shape
