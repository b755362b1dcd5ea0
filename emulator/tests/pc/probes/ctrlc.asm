; Ctrl-C calls INT 23 from a read and from 0B; a hook on INT 9 sees scan codes and chains.
%include "probe.inc"

        dos 3509h
        mov [old], bx
        mov [old+2], es
        mov dx, on_key
        dos 2509h
        mov dx, on_break
        dos 2523h
        dos 0800h
        showb "the read goes on to", al
poll:   dos 0B00h
        test al, al
        jz poll
        dos 0700h
        showb "the poll goes on to", al
        showb "breaks", [breaks]
        push cs
        pop es
        dump "scan codes", codes, 6
        dos 4C00h

on_break:
        inc byte [cs:breaks]
        iret

on_key: push ax
        push bx
        in al, 60h
        mov bx, [cs:next]
        mov [cs:bx], al
        inc word [cs:next]
        pop bx
        pop ax
        jmp far [cs:old]

old:    dd 0
breaks: db 0
next:   dw codes

section .bss
codes:  resb 32
