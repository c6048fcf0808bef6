$schema: https://json-schema.org/draft/2020-12/schema
title: Monorepo
description: >-
  Bodies of the monorepo API. A keyword listed in `x-handler-checks` is a rule like any other, but
  breaking it is answered after authorization, with its own text, instead of by the plain-text 422.
$defs:
  # Shared values

  ErrorEnvelope:
    description: >-
      A refusal. Where `err_message` opens with `MONO_PATH_*:` or `IMPORT_REPO_*:`, that code is
      stable and a client may branch on it. A 500 says only `Internal server error`.
    type: object
    required: [req_result, data, err_message]
    properties:
      req_result: {type: boolean, const: false}
      data: {type: "null"}
      err_message: {type: string, minLength: 1}

  ObjectId:
    description: The SHA-1 id of a Git object.
    type: string
    pattern: '^[0-9a-f]{40}$'

  EntryName:
    description: >-
      One path component of at most 255 bytes. Names that Git reserves (`.git` and its look-alikes)
      cannot be created.
    type: string
    minLength: 1
    maxLength: 255
    pattern: '^[^/\\\x00-\x1f\x7f-\x9f]+$'
    not: {pattern: '^\.(?:\.|[gG][iI][tT])?$'}
    x-handler-checks: [minLength, maxLength, pattern, not]

  ParentPath:
    description: >-
      A directory, from the root. Empty means `/`, and one trailing slash is allowed. With the
      entry's name it may reach 2,048 bytes and 128 levels.
    type: string
    maxLength: 2048
    pattern: '^(?:/(?:\.?[^./\x00-\x1f\x7f-\x9f]|\.\.[^/\x00-\x1f\x7f-\x9f])[^/\x00-\x1f\x7f-\x9f]*)*/?$'
    not: &beyond-limits
      description: A name of over 255 characters, or over 128 levels.
      pattern: '(?:^|/)[^/]{256}|^(?:/[^/]+){129}'
    x-handler-checks: [maxLength, pattern, not]

  FilePath:
    description: A file, from the root; at most 2,048 bytes and 128 levels.
    type: string
    maxLength: 2048
    pattern: '^(?:(?:/(?:\.?[^./\x00-\x1f\x7f-\x9f]|\.\.[^/\x00-\x1f\x7f-\x9f])[^/\x00-\x1f\x7f-\x9f]*)*//?)?(?:\.?[^./\\\x00-\x1f\x7f-\x9f]|\.\.[^/\\\x00-\x1f\x7f-\x9f])[^/\\\x00-\x1f\x7f-\x9f]*$'
    not: *beyond-limits
    x-handler-checks: [maxLength, pattern, not]

  CanonicalPath:
    description: >-
      A directory below the root in its one canonical spelling: a leading slash, no empty, `.` or
      `..` component, no backslash and no trailing white space; at most 2,048 bytes and 128 levels.
    type: string
    maxLength: 2048
    pattern: '^(?:/(?:\.?[^./\\\x00-\x1f\x7f-\x9f]|\.\.[^/\\\x00-\x1f\x7f-\x9f])[^/\\\x00-\x1f\x7f-\x9f]*)+$'
    not: {pattern: '[ \u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]$|/[^/]{256}|^(?:/[^/]+){129}'}
    x-handler-checks: [maxLength, pattern, not]

  AuthorName:
    description: >-
      The commit's author; the server's own identity if omitted. In the Review form it also owns
      the change list (`Anonymous` if omitted). It is never used to authorize.
    type: [string, "null"]

  AuthorEmail:
    description: The author's address. Characters that Git forbids in an identity are dropped.
    type: [string, "null"]

  EntryCommitMessage:
    description: The commit's message. If it is omitted or empty, the server says what was done.
    type: [string, "null"]
    pattern: '^[^\x00]*$'
    x-handler-checks: [pattern]

  SkipBuild:
    description: Accepted for mega2 clients and ignored.
    type: boolean

  WriteMode:
    description: >-
      Picks the change list in the Review form and has no effect on trunk. `force_create` always
      opens a new one. If omitted, it is `{"try_reuse": null}`.
    oneOf:
      - {type: string, enum: [force_create]}
      - {$ref: "#/$defs/ReuseChangeList"}

  ReuseChangeList:
    type: object
    required: [try_reuse]
    properties:
      try_reuse:
        description: >-
          The link of an open change list made through this API. With `null`: the newest such list
          of the same owner and token, or else a new one.
        type: [string, "null"]

  ChangeListLink:
    description: The name of a change list.
    type: string
    pattern: '^[A-Z0-9]{8}$'

  WrittenChangeListLink:
    description: The change list that holds the write; `null` if it landed directly.
    type: [string, "null"]
    pattern: '^[A-Z0-9]{8}$'

  # Reads

  TreeItem:
    type: object
    required: [name, path, content_type]
    properties:
      name:
        description: Bytes that are not UTF-8 show as U+FFFD.
        type: string
      path:
        description: The listed directory as the request spelled it, joined with the name.
        type: string
      content_type:
        description: Symbolic links and submodules count as files.
        type: string
        enum: [directory, file]

  TreeListing:
    type: object
    required: [tree_items, total_count]
    properties:
      tree_items: {type: array, items: {$ref: "#/$defs/TreeItem"}}
      total_count: {type: integer, minimum: 0}

  AncestorListings:
    description: The listing of each directory above the requested one, by path.
    type: object
    additionalProperties: {$ref: "#/$defs/TreeListing"}

  GetTreeResult:
    type: object
    required: [file_tree, tree_items]
    properties:
      file_tree: {$ref: "#/$defs/AncestorListings"}
      tree_items:
        description: Every direct child, in Git's tree order.
        type: array
        items: {$ref: "#/$defs/TreeItem"}

  GetTreeResponse:
    type: object
    required: [req_result, data, err_message]
    properties:
      req_result: {type: boolean, const: true}
      data: {$ref: "#/$defs/GetTreeResult"}
      err_message: {type: string, const: ""}

  GetBlobResult:
    description: The file's text; `null` if the path is missing or is a directory.
    type: [string, "null"]

  GetBlobResponse:
    type: object
    required: [req_result, data, err_message]
    properties:
      req_result: {type: boolean, const: true}
      data: {$ref: "#/$defs/GetBlobResult"}
      err_message: {type: string, const: ""}

  # Directory and file writes

  CreateEntryRequest:
    type: object
    required: [is_directory, name, path]
    properties:
      is_directory: {type: boolean}
      name: {$ref: "#/$defs/EntryName"}
      path: {$ref: "#/$defs/ParentPath"}
      content:
        description: A file must have it, even if empty. A directory ignores it.
        type: [string, "null"]
      commit_message: {$ref: "#/$defs/EntryCommitMessage"}
      author_username: {$ref: "#/$defs/AuthorName"}
      author_email: {$ref: "#/$defs/AuthorEmail"}
      skip_build: {$ref: "#/$defs/SkipBuild"}
      mode: {$ref: "#/$defs/WriteMode"}
    not:
      description: A file whose content is absent or null.
      required: [is_directory]
      properties:
        is_directory: {const: false}
        content: {type: "null"}
    x-handler-checks: [not]

  CreateEntryResult:
    type: object
    required: [commit_id, new_oid, path, cl_link]
    properties:
      commit_id: {$ref: "#/$defs/ObjectId"}
      new_oid: {$ref: "#/$defs/ObjectId"}
      path: {description: The new entry's full path., type: string}
      cl_link: {$ref: "#/$defs/WrittenChangeListLink"}

  CreateEntryResponse:
    type: object
    required: [req_result, data, err_message]
    properties:
      req_result: {type: boolean, const: true}
      data: {$ref: "#/$defs/CreateEntryResult"}
      err_message: {type: string, const: ""}

  DeleteEntryRequest:
    type: object
    required: [path, name]
    properties:
      path: {$ref: "#/$defs/ParentPath"}
      name: {$ref: "#/$defs/EntryName"}
      is_directory:
        description: The kind that the entry must be. Symbolic links and submodules count as files.
        type: boolean
        default: true
      commit_message: {$ref: "#/$defs/EntryCommitMessage"}
      author_username: {$ref: "#/$defs/AuthorName"}
      skip_build: {$ref: "#/$defs/SkipBuild"}

  DeleteEntryResult:
    type: object
    required: [commit_id, path, cl_link]
    properties:
      commit_id: {$ref: "#/$defs/ObjectId"}
      path: {description: The deleted entry's full path., type: string}
      cl_link: {$ref: "#/$defs/WrittenChangeListLink"}

  DeleteEntryResponse:
    type: object
    required: [req_result, data, err_message]
    properties:
      req_result: {type: boolean, const: true}
      data: {$ref: "#/$defs/DeleteEntryResult"}
      err_message: {type: string, const: ""}

  MoveEntryRequest:
    type: object
    required: [from_path, from_name, to_path, to_name]
    properties:
      from_path: {$ref: "#/$defs/ParentPath"}
      from_name: {$ref: "#/$defs/EntryName"}
      to_path: {$ref: "#/$defs/ParentPath"}
      to_name: {$ref: "#/$defs/EntryName"}
      is_directory:
        description: The kind that the entry must be. Symbolic links and submodules count as files.
        type: boolean
        default: true
      commit_message: {$ref: "#/$defs/EntryCommitMessage"}
      author_username: {$ref: "#/$defs/AuthorName"}
      skip_build: {$ref: "#/$defs/SkipBuild"}

  MoveEntryResult:
    type: object
    required: [commit_id, from_path, to_path, cl_link]
    properties:
      commit_id: {$ref: "#/$defs/ObjectId"}
      from_path: {description: The entry's full path before the move., type: string}
      to_path: {description: The entry's full path after it., type: string}
      cl_link: {$ref: "#/$defs/WrittenChangeListLink"}

  MoveEntryResponse:
    type: object
    required: [req_result, data, err_message]
    properties:
      req_result: {type: boolean, const: true}
      data: {$ref: "#/$defs/MoveEntryResult"}
      err_message: {type: string, const: ""}

  SaveFileRequest:
    type: object
    required: [path, content, commit_message]
    properties:
      path: {$ref: "#/$defs/FilePath"}
      content: {type: string}
      commit_message:
        type: string
        pattern: '^[^\x00]*$'
        x-handler-checks: [pattern]
      expected_oid:
        description: The blob id that the edit started from. If the file has another, the answer is 409.
        type: [string, "null"]
      author_username: {$ref: "#/$defs/AuthorName"}
      author_email: {$ref: "#/$defs/AuthorEmail"}
      skip_build: {$ref: "#/$defs/SkipBuild"}
      mode: {$ref: "#/$defs/WriteMode"}

  SaveFileResult:
    type: object
    required: [commit_id, new_oid, path, cl_link]
    properties:
      commit_id: {$ref: "#/$defs/ObjectId"}
      new_oid: {$ref: "#/$defs/ObjectId"}
      path:
        description: >-
          On trunk, the directory whose tip took the commit; in the Review form, the change list's
          path; in an ImportRepo, the file's path.
        type: string
      cl_link: {$ref: "#/$defs/WrittenChangeListLink"}

  SaveFileResponse:
    type: object
    required: [req_result, data, err_message]
    properties:
      req_result: {type: boolean, const: true}
      data: {$ref: "#/$defs/SaveFileResult"}
      err_message: {type: string, const: ""}

  ProvisionPathRequest:
    type: object
    required: [path]
    properties:
      path: {$ref: "#/$defs/CanonicalPath"}

  ProvisionPathResult:
    type: object
    required: [path, created, commit_id]
    properties:
      path: {type: string}
      created: {type: boolean}
      commit_id:
        description: "`null` if the directory was already there."
        type: [string, "null"]
        pattern: '^[0-9a-f]{40}$'

  ProvisionPathResponse:
    type: object
    required: [req_result, data, err_message]
    properties:
      req_result: {type: boolean, const: true}
      data: {$ref: "#/$defs/ProvisionPathResult"}
      err_message: {type: string, const: ""}

  # Tags

  TagName:
    description: A name of at most 255 bytes that Git accepts under `refs/tags/`, other than `list`.
    type: string
    minLength: 1
    maxLength: 255
    pattern: '^[^\x00-\x20\x7f-\x9f~^:?*\[\\/.]+(?:(?:\.|\.?/)[^\x00-\x20\x7f-\x9f~^:?*\[\\/.]+)*$'
    not: {pattern: '@\{|\.lock(?:/|$)|^list$'}
    x-handler-checks: [minLength, maxLength, pattern, not]

  Tag:
    type: object
    required: [name, tag_id, object_id, object_type, tagger, message, created_at]
    properties:
      name: {type: string}
      tag_id: {$ref: "#/$defs/ObjectId"}
      object_id: {$ref: "#/$defs/ObjectId"}
      object_type:
        description: Always `commit`, unless Git pushed a tag of something else to an ImportRepo.
        type: string
        enum: [commit, tree, blob]
      tagger:
        description: Empty for a lightweight tag, except in the answer that creates it.
        type: string
      message:
        description: Empty for a lightweight tag.
        type: string
      created_at: {type: string, format: date-time}

  CreateTagRequest:
    type: object
    required: [name]
    properties:
      name: {$ref: "#/$defs/TagName"}
      target:
        description: >-
          A full commit id. If absent, empty or `HEAD`: the tip of `path_context`, or the root tip
          where that path can have none.
        type: [string, "null"]
        pattern: '^(?:[0-9a-fA-F]{40}|HEAD)?$'
        x-handler-checks: [pattern]
      target_commit:
        description: Another name for `target`, read only when that is absent or empty.
        type: [string, "null"]
        pattern: '^[^\x00]*$'
        x-handler-checks: [pattern]
      path_context:
        description: The path that owns the tag; `/` if absent or blank. It need not exist.
        type: [string, "null"]
        pattern: '^(?:[^\\\x00-\x1f\x7f-\x9f]*|\s+)$'
        not: {type: string, pattern: '(?:^|/)\.\.(?:/|$)|^/*\.(?:/+\.)*/*$'}
        x-handler-checks: [pattern, not]
      tagger_name: &tagger-text
        type: [string, "null"]
        pattern: '^[^\x00]*$'
        x-handler-checks: [pattern]
      tagger_email: *tagger-text
      message:
        description: Makes the tag annotated, unless empty.
        type: [string, "null"]
        pattern: '^[^\x00]*$'
        x-handler-checks: [pattern]

  CreateTagResponse:
    type: object
    required: [req_result, data, err_message]
    properties:
      req_result: {type: boolean, const: true}
      data: {$ref: "#/$defs/Tag"}
      err_message: {type: string, const: ""}

  GetTagResponse:
    type: object
    required: [req_result, data, err_message]
    properties:
      req_result: {type: boolean, const: true}
      data: {$ref: "#/$defs/Tag"}
      err_message: {type: string, const: ""}

  ListTagsResult:
    type: object
    required: [total, items]
    properties:
      total: {description: The number of tags on all pages., type: integer, minimum: 0}
      items: {type: array, items: {$ref: "#/$defs/Tag"}}

  ListTagsResponse:
    type: object
    required: [req_result, data, err_message]
    properties:
      req_result: {type: boolean, const: true}
      data: {$ref: "#/$defs/ListTagsResult"}
      err_message: {type: string, const: ""}

  DeleteTagResult:
    type: object
    required: [deleted_tag, message]
    properties:
      deleted_tag: {type: string}
      message: {type: string}

  DeleteTagResponse:
    type: object
    required: [req_result, data, err_message]
    properties:
      req_result: {type: boolean, const: true}
      data: {$ref: "#/$defs/DeleteTagResult"}
      err_message: {type: string, const: ""}

  # ImportRepos

  RemoveImportRepoRequest:
    description: Unknown fields are refused, so that a mistyped `cleanup_id` starts no new removal.
    type: object
    required: [path]
    additionalProperties: false
    properties:
      path: {$ref: "#/$defs/CanonicalPath"}
      cleanup_id:
        description: Continues an earlier removal of this path, and never detaches a repository.
        type: [integer, "null"]
        format: int64
        minimum: -9223372036854775808
        maximum: 9223372036854775807

  RemoveImportRepoResult:
    type: object
    required: [path, outcome, repo_id, cleanup_id]
    properties:
      path: {type: string}
      outcome:
        description: >-
          `removed`: this removal is complete. `pending`: send its `cleanup_id` again. `absent`:
          the path has no repository and no unfinished removal, and both ids are `null`.
        type: string
        enum: [removed, pending, absent]
      repo_id: {description: May exceed 2^53., type: [integer, "null"], format: int64}
      cleanup_id: {type: [integer, "null"], format: int64, minimum: 1}

  RemoveImportRepoResponse:
    type: object
    required: [req_result, data, err_message]
    properties:
      req_result: {type: boolean, const: true}
      data: {$ref: "#/$defs/RemoveImportRepoResult"}
      err_message: {type: string, const: ""}

  # Change lists

  Pagination:
    type: object
    required: [page, per_page]
    properties:
      page:
        description: Counts from 1; 0 is read as 1.
        type: integer
        minimum: 0
        maximum: 2147483647
      per_page: {type: integer, minimum: 1, maximum: 2147483647}

  ChangeListStatus:
    type: string
    enum: [Open, Merged, Closed]

  ChangeListFilter:
    type: object
    required: [status, asc]
    properties:
      status:
        description: "`closed` includes merged change lists."
        type: string
        enum: [open, closed, all]
      asc: {description: "Oldest first if true, newest first if false.", type: boolean}
      author:
        description: Only this owner's change lists.
        type: [string, "null"]
        pattern: '^[^\x00]*$'
        x-handler-checks: [pattern]

  ListChangeListsRequest:
    type: object
    required: [pagination, additional]
    properties:
      pagination: {$ref: "#/$defs/Pagination"}
      additional: {$ref: "#/$defs/ChangeListFilter"}

  ChangeListSummary:
    description: Times are Unix seconds.
    type: object
    required:
      [id, link, title, status, author, open_timestamp, merge_timestamp, updated_at, path, branch]
    properties:
      id: {type: integer, format: int64}
      link: {$ref: "#/$defs/ChangeListLink"}
      title: {description: "As given, or else the subject of its first head.", type: string}
      status: {$ref: "#/$defs/ChangeListStatus"}
      author: {description: Its owner., type: string}
      open_timestamp: {type: integer, format: int64}
      merge_timestamp: {type: [integer, "null"], format: int64}
      updated_at: {type: integer, format: int64}
      path: {description: The directory that `base` and `head` are commits of., type: string}
      branch:
        description: The branch name that it was pushed to; `null` if API writes made it.
        type: [string, "null"]

  ListChangeListsResult:
    type: object
    required: [total, items]
    properties:
      total: {description: The number of matches on all pages., type: integer, minimum: 0}
      items: {type: array, items: {$ref: "#/$defs/ChangeListSummary"}}

  ListChangeListsResponse:
    type: object
    required: [req_result, data, err_message]
    properties:
      req_result: {type: boolean, const: true}
      data: {$ref: "#/$defs/ListChangeListsResult"}
      err_message: {type: string, const: ""}

  ChangeListDetail:
    allOf:
      - $ref: "#/$defs/ChangeListSummary"
    type: object
    required: [base, head, description, approvals, checks, can_merge, missing, merge_commit]
    properties:
      base:
        description: The commit that the changes start from; `null` if they create the path.
        type: [string, "null"]
        pattern: '^[0-9a-f]{40}$'
      head: {$ref: "#/$defs/ObjectId"}
      description: {type: string}
      approvals:
        description: Of this head.
        type: array
        items: {$ref: "#/$defs/Approval"}
      checks:
        description: The statuses of this head that count, and the required ones that it lacks.
        type: array
        items: {$ref: "#/$defs/ChangeListCheck"}
      can_merge:
        description: >-
          Whether it is open and nothing is missing for the default strategy. `merge` may need more,
          since what each commit changes then counts.
        type: boolean
      missing:
        description: What stands in the way of merging an open one, a sentence each.
        type: array
        items: {type: string}
      merge_commit:
        description: The commit of `path` that merged it.
        type: [string, "null"]
        pattern: '^[0-9a-f]{40}$'

  Approval:
    type: object
    required: [owner, time]
    properties:
      owner: {type: string}
      time: {type: string, format: date-time}

  ChangeListCheck:
    description: A required check that nobody who counts has reported is `pending`, with no owner.
    type: object
    required: [context, state, required, owner, url, description]
    properties:
      context: {type: string}
      state: {type: string, enum: [pending, success, failure]}
      required: {type: boolean}
      owner: {type: [string, "null"]}
      url: {type: [string, "null"]}
      description: {type: [string, "null"]}

  GetChangeListResponse:
    type: object
    required: [req_result, data, err_message]
    properties:
      req_result: {type: boolean, const: true}
      data: {$ref: "#/$defs/ChangeListDetail"}
      err_message: {type: string, const: ""}

  ChangedFile:
    type: object
    required: [path, sha, action]
    properties:
      path: {description: Relative to the change list's path., type: string}
      sha: {$ref: "#/$defs/ObjectId"}
      action: {type: string, enum: [new, deleted, modified, renamed]}
      old_path: {description: Present only for a rename., type: string}

  ListChangedFilesResult:
    type: array
    items: {$ref: "#/$defs/ChangedFile"}

  ListChangedFilesResponse:
    type: object
    required: [req_result, data, err_message]
    properties:
      req_result: {type: boolean, const: true}
      data: {$ref: "#/$defs/ListChangedFilesResult"}
      err_message: {type: string, const: ""}

  GetChangeListDiffsRequest:
    description: mega2 clients also send `additional`, which is ignored here.
    type: object
    required: [pagination]
    properties:
      pagination: {$ref: "#/$defs/Pagination"}

  FileDiff:
    type: object
    required: [path, data]
    properties:
      path: {description: Relative to the change list's path., type: string}
      data: {description: "The file's patch, from its `diff --git` line on.", type: string}

  FileDiffPage:
    type: object
    required: [total, items]
    properties:
      total: {description: The number of changed files., type: integer, minimum: 0}
      items: {type: array, items: {$ref: "#/$defs/FileDiff"}}

  GetChangeListDiffsResult:
    type: object
    required: [page]
    properties:
      page: {$ref: "#/$defs/FileDiffPage"}

  GetChangeListDiffsResponse:
    type: object
    required: [req_result, data, err_message]
    properties:
      req_result: {type: boolean, const: true}
      data: {$ref: "#/$defs/GetChangeListDiffsResult"}
      err_message: {type: string, const: ""}

  MergeChangeListRequest:
    type: object
    properties:
      expected_head:
        description: The head that was reviewed. If the change list has another, the answer is 409.
        type: [string, "null"]
      strategy: {$ref: "#/$defs/MergeStrategy"}
      message:
        description: Stands in the commit in place of the title and the description.
        type: [string, "null"]
        maxLength: 65536
        pattern: '^[^\x00]*$'

  MergeStrategy:
    description: "`squash`, the default, lands one commit. `merge` keeps the commits."
    type: string
    enum: [squash, merge]

  MergeChangeListResponse:
    type: object
    required: [req_result, data, err_message]
    properties:
      req_result: {type: boolean, const: true}
      data: {type: "null"}
      err_message: {type: string, const: ""}

  CloseChangeListResponse:
    type: object
    required: [req_result, data, err_message]
    properties:
      req_result: {type: boolean, const: true}
      data: {type: "null"}
      err_message: {type: string, const: ""}

  ReopenChangeListResponse:
    type: object
    required: [req_result, data, err_message]
    properties:
      req_result: {type: boolean, const: true}
      data: {type: "null"}
      err_message: {type: string, const: ""}
