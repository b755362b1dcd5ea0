; Print BP as four hex digits and CRLF, then exit with status 0.
report: mov si,4
.digit: mov cl,4
        rol bp,cl
        mov dx,bp
        and dl,0Fh
        add dl,'0'
        cmp dl,'9'
        jbe .put
        add dl,'A'-'9'-1
.put:   mov ah,2
        int 21h
        dec si
        jnz .digit
        mov dx,crlf
        mov ah,9
        int 21h
        mov ax,4C00h
        int 21h
crlf:   db 13,10,'$'
