; Scripted keys reach a read after a flush, a polling loop, DOS's line editor and a hook on INT 9.
%include "probe.inc"

flush:  mov ah, 01h
        int 16h
        jz read
        mov ah, 00h
        int 16h
        jmp flush
read:   mov ah, 00h
        int 16h
        showw "after a flush", ax
poll:   mov ah, 01h
        int 16h
        jz poll
        mov ah, 00h
        int 16h
        showw "polled", ax
        mov dx, buffer
        dos 0C0Ah
        line
        text "line", buffer+1, 4
        mov dx, hook
        dos 2509h
sleep:  hlt
        cmp byte [scan], 81h
        jne sleep
        line "Esc was let go"
        dos 4C00h

hook:   push ax
        in al, 60h
        mov [cs:scan], al
        mov al, 20h
        out 20h, al
        pop ax
        iret

scan:   db 0
buffer: db 9, 0
        times 9 db 0
