; IOCTL, seeking in redirected streams, a read past a segment's end, and a new file's date.
%include "probe.inc"

%macro seek 2                   ; method, distance
        mov cx, (%2) >> 16 & 0FFFFh
        mov dx, %2
        dos 4200h + %1
%endmacro

%macro read 2                   ; offset, count
        mov dx, %1
        mov cx, %2
        dos 3F00h
%endmacro

        xor bx, bx
        read buffer, 2
        seek 2, 0
        result "size of the input"
        seek 1, -3
        read buffer, 9
        text "its end", buffer, ax
        seek 0, 1
        dos 0800h
        showb "its second byte", al
        mov ax, cs
        add ax, 1000h
        mov es, ax
        add ax, 1000h
        push ax
        push es
        pop ds
        read 0FFFEh, 4
        push cs
        pop ds
        pop es
        text "in the next segment", 0, 2
        push ds
        set_es 0F000h
        mov al, [es:0FFFEh]
        push ax
        push es
        pop ds
        read 0FFFEh, 1
        pop ax
        pop ds
        cmp al, [es:0FFFEh]
        yes_if e, "a read leaves ROM alone"
        mov bx, 1
        seek 1, 0
        result "printed so far"

        dos 3D02h, "CON"
        mov bx, ax
        mov dx, 00F3h
        dos 4401h
        dos 4400h
        showw "raw CON", dx
        dos 4401h
        status "set with a high byte"
        xor cx, cx
        dos 3C00h, "NEW"
        mov bx, ax
        write "x"
        dos 4400h
        showw "a written file", dx
        dos 4406h
        showb "input at its end", al
        dos 5700h
        mov bx, dx
        mov cl, 9
        shr bx, cl
        add bx, 1980
        dos 2A00h
        cmp bx, cx
        yes_if e, "its year is the clock's"
        dos 4C00h

section .bss
buffer: resb 16
