; The date, the country, new files and their times, devices, the DAC, and what is not installed.
%include "probe.inc"

        mov cx, 1996
        mov dx, 021Dh
        dos 2B00h
        dos 2A00h
        showw "month and day", dx
        showb "weekday", al
        mov dx, 021Eh
        dos 2B00h
        showb "30 February", al
        mov dx, buffer
        dos 3800h
        text "currency and separators", buffer+2, 8
        xor cx, cx
        dos 5B00h, "NEW.TXT"
        mov bx, ax
        mov cx, 6000h
        mov dx, 2021h
        dos 5701h
        dos 3E00h
        xor cx, cx
        dos 5B00h, "NEW.TXT"
        status "create it again"
        xor bx, bx
        dos 5900h
        showw "extended error", ax
        dos 3D00h, "NEW.TXT"
        mov bx, ax
        dos 5700h
        showw "time", cx
        showw "date", dx
        dos 3D02h, "NUL"
        mov bx, ax
        write "gone"
        result "write to NUL"
        dos 4400h
        and dl, 84h
        showb "NUL's bits", dl
        video 0013h
        mov dx, 3C7h
        mov al, 37
        out dx, al
        mov dx, 3C9h
        mov di, buffer
        mov cx, 36
dac:    in al, dx
        stosb
        loop dac
        video 0003h
        dump "colours 37 to 48", buffer, 36
        xor ax, ax
        int 33h
        showw "mouse", ax
        stc
        dos 7160h
        status "long names"
        dos 4C00h

section .bss
buffer: resb 64
