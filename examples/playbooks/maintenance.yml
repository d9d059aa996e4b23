- name: Prepare the nodes for maintenance
  hosts: all
  gather_facts: false
  tasks:
    - name: Taint the node
      ansible.builtin.command: go run ./cmd/taint {{ inventory_hostname }}
      args:
        chdir: ..
