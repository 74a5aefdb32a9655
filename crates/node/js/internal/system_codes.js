// The errors that only the modules about files, processes and loading throw. Gives all of node's errors by code.

const { codes, defineError } = require("internal/errors");

defineError("ERR_CHILD_PROCESS_IPC_REQUIRED", Error, "Forked processes must have an IPC channel, missing value 'ipc' in %s");
defineError("ERR_CHILD_PROCESS_STDIO_MAXBUFFER", RangeError, "%s maxBuffer length exceeded");
defineError("ERR_DIR_CLOSED", Error, "Directory handle was closed");
defineError("ERR_FS_CP_DIR_TO_NON_DIR", Error, "Cannot overwrite non-directory %s with directory %s");
defineError("ERR_FS_CP_EEXIST", Error, "Target already exists: cp returned EEXIST (%s already exists)");
defineError("ERR_FS_CP_EINVAL", Error, "Invalid src or dest: cp returned EINVAL (%s)");
defineError("ERR_FS_CP_NON_DIR_TO_DIR", Error, "Cannot overwrite directory %s with non-directory %s");
defineError("ERR_FS_EISDIR", Error, "Path is a directory: %s returned EISDIR (is a directory) %s");
defineError("ERR_FS_FILE_TOO_LARGE", RangeError, "File size is greater than 2 GiB");
defineError("ERR_IPC_CHANNEL_CLOSED", Error, "Channel closed");
defineError("ERR_IPC_DISCONNECTED", Error, "IPC channel is already disconnected");
defineError("ERR_SCRIPT_EXECUTION_TIMEOUT", Error, "Script execution timed out after %sms");
defineError("ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET", Error, "A capture callback is already set");
defineError("ERR_UNKNOWN_SIGNAL", TypeError, "Unknown signal: %s");
defineError("ERR_UNHANDLED_REJECTION", Error, 'A promise was rejected with the reason "%s", and nothing handled it');

module.exports = codes;
