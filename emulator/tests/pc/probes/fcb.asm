; File control blocks: create, sequential and random records, search, rename and delete.
%include "probe.inc"

%macro fcb 2                    ; function, label
        mov dx, block
        dos %1
        showb %2, al
%endmacro

        mov dx, dta
        dos 1A00h
        fcb 0F00h, "open a missing file"
        fcb 1600h, "create"
        mov word [block+0Eh], 4
        fcb 1500h, "write"
        mov byte [dta], "W"
        fcb 1500h, "write"
        fcb 1000h, "close"
        fcb 0F00h, "open"
        dump "block, record size, file size", block+0Ch, 8
        mov word [block+0Eh], 3
        mov word [block+21h], 1
        mov cx, 4
        fcb 2700h, "block read"
        showw "records", cx
        text "data", dta, 6
        dump "current and random record", block+20h, 4
        fcb 1000h, "close"
        fcb 1100h, "find"
        text "found", dta+1, 11
        fcb 1200h, "find next"
        mov dx, renaming
        dos 1700h
        showb "rename", al
        fcb 1300h, "delete the old name"
        mov byte [block+1], "E"
        fcb 1300h, "delete the new name"
        dos 4C00h

block:  db 0, "DATA    BIN"
        times 25 db 0
renaming: db 0, "DATA    BIN", 0, 0, 0, 0, 0, "EATA    BIN"
        times 9 db 0
dta:    db "wxyz"
        times 60 db 0
