; Setting the time, midnight, INT 15's wait, and a faster timer with a hook on INT 8 that chains.
%include "probe.inc"

        mov cx, 173Bh
        mov dx, 3B00h
        dos 2D00h
        dos 2C00h
        showw "hour and minute", cx
        mov cx, 1800h
        dos 2D00h
        showb "24 o'clock", al
        mov cx, 17h             ; a second and a half
        xor dx, dx
        mov ah, 86h
        int 15h
        mov ah, 00h
        int 1Ah
        showb "midnight has passed", al
        mov ah, 04h
        int 1Ah
        showw "the clock's month and day", dx

        dos 3508h
        mov [old], bx
        mov [old+2], es
        mov dx, hook
        dos 2508h
        mov al, 36h             ; sixteen times as fast
        out 43h, al
rate:   mov al, 0               ; writing the count again must not hold the timer back
        out 40h, al
        mov al, 10h
        out 40h, al
        cmp word [calls], 2
        jb rate
        hlt
        mov word [calls], 0
        mov cx, 1               ; a tenth of a second
        mov dx, 86A0h
        mov ah, 86h
        int 15h
        mov ax, [calls]
        showw "interrupts in 100 ms", ax
        dos 4C00h

hook:   inc word [cs:calls]
        jmp far [cs:old]

old:    dd 0
calls:  dw 0
