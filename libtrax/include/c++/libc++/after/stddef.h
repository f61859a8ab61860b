// libc++ 14 looks for this in the folders after its own. Ours has been included by then.
